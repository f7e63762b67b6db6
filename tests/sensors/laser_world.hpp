#pragma once

#include <fmt/core.h>

#include <opencv2/core.hpp>

#include "scans/scan.hpp"

namespace rsmap::test {

/// Walls and discs, and the scans that a laser would take of them.
struct LaserWorld {
  std::vector<std::pair<cv::Point2d, cv::Point2d>> walls;
  std::vector<std::pair<cv::Point2d, double>> discs;
  double noise_m = 0;
  cv::RNG random{7};

  void add_walls(const std::vector<cv::Point2d>& corners) {
    for (size_t i = 1; i < corners.size(); ++i) walls.emplace_back(corners[i - 1], corners[i]);
  }

  [[nodiscard]] double range(cv::Point2d from, cv::Point2d along) const {
    double nearest = 80;
    for (const auto& [start, end] : walls) {
      const double distance = (start - from).cross(end - start) / along.cross(end - start);
      const double share = (start - from).cross(along) / along.cross(end - start);
      if (distance > 0 && share >= 0 && share <= 1) nearest = std::min(nearest, distance);
    }
    for (const auto& [centre, radius] : discs) {
      const double half_chord = std::sqrt(radius * radius - std::pow(along.cross(centre - from), 2));
      const double distance = along.dot(centre - from) - half_chord;
      if (distance > 0) nearest = std::min(nearest, distance);
    }
    return nearest;
  }

  /// Half a turn, in steps of half a degree.
  sensors::Scan scan(cv::Point2d position, double yaw) {
    sensors::Scan scan{0, "laser", position, yaw, -CV_PI / 2, CV_PI / 360};
    for (int beam = 0; beam <= 360; ++beam) {
      scan.ranges_m.push_back(static_cast<float>(range(position, scan.direction(beam)) + random.gaussian(noise_m)));
    }
    scan.keep_ranges(0, sensors::laser_reach_m);
    return scan;
  }
};

/// As a mapper writes it: the odometry pose stays at zero.
inline std::string flaser_line(const sensors::Scan& scan) {
  std::string line = fmt::format("FLASER {}", scan.beams());
  for (const float range : scan.ranges_m) line += fmt::format(" {:.3f}", std::isnan(range) ? 81.91 : range);
  return line + fmt::format(" {} {} {} 0 0 0 12.5 robot 0.5\n", scan.position.x, scan.position.y, scan.yaw);
}

}  // namespace rsmap::test
