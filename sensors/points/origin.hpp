#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/core/types.hpp>
#include <span>

namespace rsmap::sensors {

/// A round origin for a cloud with a point here: zero, unless floats would lose too much that way.
inline cv::Point3d origin_near(const cv::Point3d& position_m) {
  const auto rounded = [](double metres) { return std::abs(metres) < 2000 ? 0 : std::round(metres / 100) * 100; };
  return {rounded(position_m.x), rounded(position_m.y), rounded(position_m.z)};
}

struct PointBounds {
  cv::Point3f low;
  cv::Point3f high;

  explicit PointBounds(const cv::Point3f& point) : low(point), high(point) {}
  explicit PointBounds(std::span<const cv::Point3f> points) : PointBounds(points.empty() ? cv::Point3f() : points[0]) {
    for (const cv::Point3f& point : points) add(point);
  }

  void add(const cv::Point3f& point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  [[nodiscard]] float longest_side() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z}); }
};

}  // namespace rsmap::sensors
