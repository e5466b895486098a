find_package(Catch2 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_include_directories(unit_tests PRIVATE unit)
target_link_libraries(unit_tests PRIVATE rkit_lqr Catch2::Catch2WithMain nlohmann_json::nlohmann_json)
if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  target_include_directories(unit_tests PRIVATE catch2_v3)
endif()
target_precompile_headers(unit_tests PRIVATE ${RKIT_COMMON_HEADERS} <catch2/catch.hpp>)
target_compile_options(unit_tests PRIVATE -O1)
set_target_properties(unit_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME unit COMMAND unit_tests)

add_subdirectory(fuzz)

# Each file of commands/ uses the tools as a user would.
file(GLOB suites CONFIGURE_DEPENDS commands/test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/commands)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT RKIT_BIN=${PROJECT_BINARY_DIR}/bin TIMEOUT 2400)
endforeach()
