cmake_minimum_required(VERSION 3.22)
project(rkit VERSION 0.1.0 DESCRIPTION "Unix filters for robot kinematics, dynamics and control" LANGUAGES CXX)

# The code is kept free of g++ 12's warnings. With them errors from the start, CI's tests reuse the demo's objects.
set(reference_compiler OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  set(reference_compiler ON)
endif()

option(BUILD_TESTING "Build the tests" ON)
option(RKIT_WERROR "Make warnings errors" ${reference_compiler})
option(RKIT_FUZZ "Build with clang's libFuzzer, ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build tree has the layout of an installed one, and each finds its parts by relative paths.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib/rkit>)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/rkit)

# A fused multiply-add rounds differently, and output must be the same bytes at every SIMD width.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-psabi $<$<BOOL:${RKIT_WERROR}>:-Werror>)
add_link_options(LINKER:--as-needed)
if(RKIT_FUZZ)
  add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=fuzzer-no-link,address,undefined)
endif()

include(cmake/quick_build.cmake)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(share)
add_subdirectory(tests/bench EXCLUDE_FROM_ALL)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
