find_package(CLI11 REQUIRED)
find_package(TBB REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(rsmap-simulate ${sources})
target_link_libraries(rsmap-simulate PRIVATE rsmap::sensors CLI11::CLI11 TBB::tbb ${OPENCV_imgcodecs}
  $<TARGET_NAME_IF_EXISTS:rsmap_clouds> $<TARGET_NAME_IF_EXISTS:rsmap_vision>)
target_include_directories(rsmap-simulate PRIVATE .)
