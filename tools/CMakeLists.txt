# Each folder is one executable.
file(GLOB mains CONFIGURE_DEPENDS */main.cpp)
foreach(main IN LISTS mains)
  cmake_path(GET main PARENT_PATH folder)
  cmake_path(GET folder FILENAME tool)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${tool} ${sources})
  target_link_libraries(${tool} PRIVATE rkit)
  rkit_compile_together(${tool})
  install(TARGETS ${tool} RUNTIME DESTINATION bin)
endforeach()

target_link_libraries(rlqr PRIVATE rkit_lqr)
target_compile_options(rplot PRIVATE ${RKIT_COLD})
