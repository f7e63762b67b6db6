find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)

# A module that the command loads on demand, so that `rsmap sql` does not wait for OpenCV.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rsmap_mapping MODULE ${sources})
set_target_properties(rsmap_mapping PROPERTIES PREFIX "")
target_link_libraries(rsmap_mapping PRIVATE rsmap::sensors CLI11::CLI11 SQLite::SQLite3)
if(TARGET rsmap)
  add_dependencies(rsmap rsmap_mapping)
endif()
