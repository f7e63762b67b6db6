rsmap_sensor_module(codecs ${OPENCV_imgcodecs})
