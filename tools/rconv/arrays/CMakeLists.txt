# rconv loads this module when it first reads an array. The tests link the same objects.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rconv_arrays OBJECT ${sources})
target_include_directories(rconv_arrays INTERFACE ${PROJECT_SOURCE_DIR}/tools)
rkit_compile_together(rconv_arrays)

# By name, as CMake's own search for HDF5 needs a C compiler, and cannot serve a cross build.
find_library(HDF5_LIBRARY NAMES hdf5_serial hdf5 REQUIRED)
find_path(HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(Z_LIBRARY z REQUIRED)
find_path(Z_INCLUDE_DIR zlib.h REQUIRED)
target_link_libraries(rconv_arrays PUBLIC rkit ${HDF5_LIBRARY} ${ZIP_LIBRARY} ${Z_LIBRARY})
target_include_directories(rconv_arrays SYSTEM PRIVATE ${HDF5_INCLUDE_DIR} ${ZIP_INCLUDE_DIR} ${Z_INCLUDE_DIR})

add_library(rkit_arrays MODULE)
target_link_libraries(rkit_arrays PRIVATE rconv_arrays)
target_link_options(rkit_arrays PRIVATE LINKER:-Bsymbolic-functions)
add_dependencies(rconv rkit_arrays)
install(TARGETS rkit_arrays LIBRARY DESTINATION lib/rkit)
