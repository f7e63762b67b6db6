#include "logs/messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logs/message_fields.hpp"

namespace rsmap::sensors {
namespace {

/// With the thresholds of ROS's map savers.
uchar cell_of_percentage(signed char percentage) {
  if (percentage < 0 || percentage > 100) return unknown_cell;
  if (percentage >= 65) return occupied_cell;
  if (percentage > 50) return faint_cell;
  return percentage <= 25 ? free_cell : unknown_cell;
}

}  // namespace

Receiver receiver_for(const Topic& topic, MessageHandler handler) {
  if (!handler) return {};
  return [handler = std::move(handler), topic](std::int64_t recorded_ns, std::string_view bytes) {
    try {
      handler({bytes, topic.encoding, recorded_ns});
    } catch (const Error& error) {
      throw Error(fmt::format("on {}, {}", topic.name, error.what()));
    }
  };
}

bool has_type(const Topic& topic, std::string_view type) {
  std::string own = topic.type;
  if (const size_t middle = own.find("/msg/"); middle != std::string::npos) own.erase(middle, 4);
  return own == type;
}

std::string absolute_topic(const std::string& name) { return name.starts_with('/') ? name : '/' + name; }

Scan decode_laser_scan(const RosMessage& message) {
  MessageFields fields(message);
  Scan scan{fields.stamp_ns(), fields.frame()};
  scan.first_angle = fields.number<float>();
  fields.number<float>();  // angle_max
  scan.angle_step = fields.number<float>();
  fields.number<float>();  // time_increment
  fields.number<float>();  // scan_time
  const auto least_m = fields.number<float>();
  const auto most_m = fields.number<float>();
  scan.ranges_m.resize(fields.count(sizeof(float)));
  for (float& range : scan.ranges_m) range = fields.number<float>();
  if (!std::isfinite(scan.first_angle + scan.angle_step) || (scan.angle_step == 0 && scan.beams() > 1)) {
    throw Error(fmt::format("a scan has angle_min {} and angle_increment {}", scan.first_angle, scan.angle_step));
  }
  // Many drivers report a miss as range_max itself.
  scan.keep_ranges(std::max(0.0F, std::nextafter(least_m, 0.0F)), std::min(laser_reach_m, most_m));
  return scan;
}

StampedGrid decode_occupancy_grid(const RosMessage& message) {
  MessageFields fields(message);
  fields.stamp_ns();
  StampedGrid stamped{fields.frame()};
  OccupancyGrid& grid = stamped.grid;
  fields.time_ns();  // map_load_time
  // The float nearest to 0.05 means 0.05.
  grid.resolution_m = std::round(fields.number<float>() * 1e7) / 1e7;
  const std::uint64_t width = fields.number<std::uint32_t>();
  const std::uint64_t height = fields.number<std::uint32_t>();
  StampedPose origin{};
  fields.read_pose(origin);
  const cv::Quatd& turn = origin.rotation;
  grid.origin_m = {origin.position[0], origin.position[1]};
  grid.origin_yaw = std::atan2(2 * turn.w * turn.z, turn.w * turn.w - turn.z * turn.z);
  if (!std::isfinite(cv::norm(grid.origin_m) + grid.origin_yaw)) throw Error("a grid's origin is not a number");

  const std::string_view data = fields.byte_array();
  if (data.size() != width * height) {
    throw Error(fmt::format("a grid of {} by {} cells has {} of them", width, height, data.size()));
  }
  if (data.empty()) return stamped;
  grid.cells.create(static_cast<int>(height), static_cast<int>(width));
  for (int row = 0; row < grid.cells.rows; ++row) {
    std::ranges::transform(data.substr(row * width, width), grid.cells[grid.cells.rows - 1 - row], cell_of_percentage);
  }
  return stamped;
}

StampedPose decode_odometry(const RosMessage& message) {
  StampedPose pose = MessageFields(message).stamped_pose();
  if (pose.parent.empty()) pose.parent = "odom";
  if (pose.child.empty()) pose.child = "base_link";
  return pose;
}

std::vector<StampedPose> decode_transforms(const RosMessage& message) {
  MessageFields fields(message);
  std::vector<StampedPose> poses;
  for (size_t left = fields.structure_count(); left > 0; --left) poses.push_back(fields.stamped_pose());
  return poses;
}

}  // namespace rsmap::sensors
