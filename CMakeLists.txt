cmake_minimum_required(VERSION 3.25)
project(rsmap VERSION 0.1.0 LANGUAGES CXX)

option(RSMAP_TESTS "Build the tests" ON)

include(cmake/toolchain.cmake)

add_subdirectory(engine)
foreach(folder IN ITEMS sensors tools/command tools/mapping tools/simulator)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
if(RSMAP_TESTS AND EXISTS ${PROJECT_SOURCE_DIR}/tests/CMakeLists.txt)
  enable_testing()
  add_subdirectory(tests)
endif()
