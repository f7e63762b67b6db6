#pragma once

#include <opencv2/core/quaternion.hpp>

#include "grid/occupancy_grid.hpp"
#include "logs/containers.hpp"
#include "scans/scan.hpp"

namespace rsmap::sensors {

struct RosMessage {
  std::string_view bytes;
  /// "ros1" or "cdr".
  std::string_view encoding;
  /// Stands in for a stamp that was left at zero.
  std::int64_t recorded_ns;
};

using MessageHandler = std::function<void(const RosMessage&)>;

/// Its errors name the topic. Without a handler, there is no receiver.
Receiver receiver_for(const Topic& topic, MessageHandler handler);

/// Whether a topic has a type such as "sensor_msgs/LaserScan", as either version of ROS spells it.
bool has_type(const Topic& topic, std::string_view type);

/// With a slash in front.
std::string absolute_topic(const std::string& name);

/// Where the frame `child` lay in the frame `parent`.
struct StampedPose {
  std::int64_t time_ns;
  std::string parent;
  std::string child;
  cv::Vec3d position;
  cv::Quatd rotation;

  /// Drivers publish NaN or a zero rotation until they know better.
  [[nodiscard]] bool is_valid() const {
    return std::isfinite(cv::norm(position) + rotation.norm()) && rotation.norm() > 0.5 && parent != child;
  }
};

struct StampedGrid {
  std::string frame;
  OccupancyGrid grid;
};

/// The scan lies at the origin of its own frame.
Scan decode_laser_scan(const RosMessage& message);
StampedGrid decode_occupancy_grid(const RosMessage& message);
StampedPose decode_odometry(const RosMessage& message);
std::vector<StampedPose> decode_transforms(const RosMessage& message);

}  // namespace rsmap::sensors
