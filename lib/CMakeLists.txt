find_package(CLI11 2.1 REQUIRED)
find_package(dragonbox REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)
find_library(QHULL_LIBRARY qhull_r REQUIRED)
find_path(QHULL_INCLUDE_DIR libqhull_r/libqhull_r.h REQUIRED)

set(public_libraries Eigen3::Eigen fmt::fmt Threads::Threads)
set(private_libraries CLI11::CLI11 dragonbox::dragonbox FastFloat::fast_float nlohmann_json::nlohmann_json
                      pugixml::pugixml spdlog::spdlog_header_only ${CMAKE_DL_LIBS})

add_library(rkit SHARED)
target_include_directories(rkit PUBLIC .)
target_link_libraries(rkit PUBLIC ${public_libraries} PRIVATE ${private_libraries})

# Only rlqr needs these files, and their Eigen code would be a fifth of the demo's build, so they are a library apart.
set(lqr_files "/(dense|riccati[^/]*|lqr[^/]*)\\.cpp$")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources INCLUDE REGEX ${lqr_files})
add_library(rkit_lqr STATIC ${sources})
target_link_libraries(rkit_lqr PUBLIC rkit)
rkit_compile_together(rkit_lqr)

# Debian's CMake files for assimp hold absolute paths, which a cross build cannot use.
find_path(ASSIMP_INCLUDE_DIR assimp/scene.h REQUIRED)
find_library(ASSIMP_LIBRARY assimp REQUIRED)

# librkit loads this module from its own folder, when a mesh is first needed.
add_library(rkit_meshes MODULE modules/meshes.cpp)
target_include_directories(rkit_meshes PRIVATE .)
target_include_directories(rkit_meshes SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIR} ${QHULL_INCLUDE_DIR})
target_link_libraries(rkit_meshes PRIVATE ${ASSIMP_LIBRARY} ${QHULL_LIBRARY})
add_dependencies(rkit rkit_meshes)

# Each other folder is compiled on its own, and all are linked into the one library.
file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
list(REMOVE_ITEM folders modules)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX ${lqr_files})
  if(NOT sources)
    continue()
  endif()
  add_library(lib_${folder} OBJECT ${sources})
  target_include_directories(lib_${folder} PRIVATE .)
  target_link_libraries(lib_${folder} PRIVATE ${public_libraries} ${private_libraries})
  rkit_compile_together(lib_${folder})
  target_sources(rkit PRIVATE $<TARGET_OBJECTS:lib_${folder}>)
endforeach()

target_compile_options(lib_stream PRIVATE ${RKIT_HOT})
target_compile_options(lib_geometry PRIVATE ${RKIT_HOT})
target_compile_options(lib_ik PRIVATE ${RKIT_HOT})
target_compile_options(lib_cli PRIVATE ${RKIT_COLD})
target_compile_options(lib_formats PRIVATE ${RKIT_COLD})
set_source_files_properties(base/log.cpp PROPERTIES COMPILE_OPTIONS ${RKIT_COLD})
target_compile_definitions(lib_cli PRIVATE RKIT_VERSION="${PROJECT_VERSION}")

# Binding the library's calls to itself now, and spdlog as headers, spare the loader lookups that would be most of a
# quick calculation's time.
target_link_options(rkit PRIVATE LINKER:-Bsymbolic-functions)

install(TARGETS rkit rkit_meshes LIBRARY DESTINATION lib/rkit)
