#pragma once

#include <array>
#include <opencv2/core/types.hpp>

namespace rsmap::sensors {

/// How some points spread about their mean.
struct PointSpread {
  /// Unit vectors that point up: the directions of most and of least spread.
  cv::Point3f axis{1, 0, 0};
  cv::Point3f normal{0, 0, 1};
  /// Standard deviations, the largest first.
  std::array<float, 3> deviation_m{};
  int count = 1;

  /// These add up to 1. A lone point is scattered.
  [[nodiscard]] float linear() const { return share(deviation_m[0] - deviation_m[1]); }
  [[nodiscard]] float planar() const { return share(deviation_m[1] - deviation_m[2]); }
  [[nodiscard]] float scattered() const { return 1 - linear() - planar(); }

 private:
  [[nodiscard]] float share(float metres) const { return deviation_m[0] > 0 ? metres / deviation_m[0] : 0; }
};

/// Sums over points, which for precision's sake are measured from one nearby.
struct PointMoments {
  double count = 0;
  cv::Point3d sum;
  /// xx, xy, xz, yy, yz, zz
  std::array<double, 6> products{};

  void add(const cv::Point3d& p) {
    const std::array<double, 6> terms{p.x * p.x, p.x * p.y, p.x * p.z, p.y * p.y, p.y * p.z, p.z * p.z};
    for (size_t i = 0; i < terms.size(); ++i) products[i] += terms[i];
    sum += p;
    ++count;
  }

  [[nodiscard]] cv::Point3d mean() const { return sum / count; }
  [[nodiscard]] PointSpread spread() const;
  /// The direction of most spread, seen from above.
  [[nodiscard]] double yaw() const;
};

}  // namespace rsmap::sensors
