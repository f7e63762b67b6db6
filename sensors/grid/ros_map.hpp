#pragma once

#include "grid/read.hpp"

namespace rsmap::sensors {

/// Reads the YAML file of ROS's map_server, and the image that it names.
GridFile read_ros_map(const std::filesystem::path& path, const Warn& warn);

}  // namespace rsmap::sensors
