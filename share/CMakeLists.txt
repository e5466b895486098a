file(GLOB_RECURSE data RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS models/* specs/*)
foreach(file IN LISTS data)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/rkit/${file} COPYONLY)
endforeach()

install(DIRECTORY models specs DESTINATION share/rkit)

include(packaging.cmake)
