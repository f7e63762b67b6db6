rsmap_sensor_module(clouds)
