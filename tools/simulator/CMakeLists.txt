find_package(CLI11 REQUIRED)
find_package(TBB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rsmap-simulate ${sources})
target_link_libraries(rsmap-simulate PRIVATE rsmap::sensors CLI11::CLI11 TBB::tbb)
