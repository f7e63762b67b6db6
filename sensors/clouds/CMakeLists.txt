# PCL's CMake package looks for VTK, Qt and MPI, which the two libraries that are used do not need.
find_path(PCL_INCLUDE_DIR pcl/io/pcd_io.h PATH_SUFFIXES pcl-1.13 pcl-1.14 pcl-1.15 REQUIRED)
foreach(library IN ITEMS common io io_ply)
  find_library(PCL_${library} pcl_${library} REQUIRED)
endforeach()

rsmap_sensor_module(clouds Eigen3::Eigen TBB::tbb ${PCL_common} ${PCL_io} ${PCL_io_ply})
target_include_directories(rsmap_clouds SYSTEM PRIVATE ${PCL_INCLUDE_DIR})
