#pragma once

#include <cmath>
#include <opencv2/core.hpp>

namespace rsmap::sensors {

/// The values of a grid's cells, as ROS's map savers write them.
constexpr uchar occupied_cell = 0;
constexpr uchar unknown_cell = 205;
constexpr uchar free_cell = 254;
/// Short of the threshold for occupied, yet darker than unknown space. In a smoothed map, most walls are.
constexpr uchar faint_cell = 128;

/// An image of the floor, and where it lies in the map's frame.
struct OccupancyGrid {
  cv::Mat1b cells;
  double resolution_m = 0.05;
  /// The pose of the image's bottom-left corner.
  cv::Point2d origin_m;
  double origin_yaw = 0;

  /// A whole-numbered `pixel` is the centre of a cell.
  [[nodiscard]] cv::Point2d to_map(cv::Point2d pixel) const {
    return origin_m + rotated(cv::Point2d(pixel.x + 0.5, cells.rows - pixel.y - 0.5) * resolution_m, origin_yaw);
  }

  [[nodiscard]] cv::Point2d to_pixel(cv::Point2d position_m) const {
    const cv::Point2d offset = rotated(position_m - origin_m, -origin_yaw) / resolution_m;
    return {offset.x - 0.5, cells.rows - offset.y - 0.5};
  }

  static cv::Point2d rotated(cv::Point2d point, double angle) {
    return {point.x * std::cos(angle) - point.y * std::sin(angle),
            point.x * std::sin(angle) + point.y * std::cos(angle)};
  }
};

}  // namespace rsmap::sensors
