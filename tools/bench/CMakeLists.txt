add_executable(rsmap-repeat EXCLUDE_FROM_ALL repeat.cpp)
target_link_libraries(rsmap-repeat PRIVATE rsmap::engine)
