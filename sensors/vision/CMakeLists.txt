foreach(module IN ITEMS calib3d dnn features2d imgcodecs ml ximgproc)
  find_library(OPENCV_${module} opencv_${module} REQUIRED)
  list(APPEND libraries ${OPENCV_${module}})
endforeach()

rsmap_sensor_module(vision ${libraries} $<TARGET_NAME_IF_EXISTS:rsmap_clouds> yaml-cpp TBB::tbb)
