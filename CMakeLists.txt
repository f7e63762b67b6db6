cmake_minimum_required(VERSION 3.25)
project(rsmap VERSION 0.1.0 LANGUAGES CXX)

option(RSMAP_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/toolchain.cmake)

add_subdirectory(engine)
add_subdirectory(sensors)
add_subdirectory(tools/command)
add_subdirectory(tools/mapping)
add_subdirectory(tools/simulator)
if(RSMAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
