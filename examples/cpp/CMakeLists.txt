cmake_minimum_required(VERSION 3.16)
project(rooms LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
find_package(rsmap 0.1 REQUIRED)

add_executable(rooms main.cpp)
target_link_libraries(rooms PRIVATE rsmap::engine rsmap::sensors)
