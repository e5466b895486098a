# What keeps a build short. Most of a small file's time goes on headers and templates that its neighbours need too, so
# the common headers are precompiled, and a folder's files are compiled several at a time, as one "unity" source.
#
# The price: the files of one folder may not use the same name in their anonymous namespaces.
# To compile each file alone, configure with -DCMAKE_UNITY_BUILD=OFF.
option(CMAKE_UNITY_BUILD "Compile the files of a folder together" ON)
set(RKIT_UNITY ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF) # Targets ask for it, by rkit_compile_together.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

find_program(CCACHE ccache)
if(CCACHE)
  # With these, ccache accepts precompiled headers, and checkouts at different paths share its results.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
                      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# The library and the tools are compiled alike, so that one precompiled header serves both. Nothing replaces a function
# of theirs at run time, so calls to their own can be direct and inlined.
add_compile_options(-fPIC -fno-semantic-interposition)

# -O3 takes a fifth longer to compile than -O2, and -O1 a quarter less. Code asks for one where tests/bench shows a gain
# from the first, or no loss from the second.
add_compile_options($<$<CONFIG:Release>:-O2>)
set(RKIT_HOT $<$<CONFIG:Release>:-O3>)
set(RKIT_COLD $<$<CONFIG:Release>:-O1>)

# g++ spends about 3% of its time collecting garbage, which it need not do while it uses under 512 MiB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)

set(RKIT_COMMON_HEADERS
    <algorithm> <array> <atomic> <bitset> <charconv> <chrono> <cmath> <condition_variable> <deque> <filesystem>
    <functional> <map> <memory> <mutex> <numbers> <numeric> <optional> <set> <span> <string> <string_view> <thread>
    <unordered_map> <vector> <fmt/format.h>)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(common_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(common_headers PRIVATE fmt::fmt Threads::Threads)
target_precompile_headers(common_headers PRIVATE ${RKIT_COMMON_HEADERS})

function(rkit_compile_together target)
  target_precompile_headers(${target} REUSE_FROM common_headers)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RKIT_UNITY})

  # A file that holds a large library stays apart, so that an edit beside it does not compile that library again.
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} large REGEX "^#include <(CLI/|spdlog/|Eigen/(LU|SVD|QR|Cholesky|Eigenvalues|Dense))")
    if(large)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()
