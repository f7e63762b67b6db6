#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace rsmap::sensors {

/// How a camera turns directions into pixels. Its axes are x right, y down and z ahead; pixel centres are whole.
struct Lens {
  cv::Size size;
  double fx = 0, fy = 0, cx = 0, cy = 0;
  /// Whether the coefficients are the four of the equidistant model, rather than k1, k2, p1, p2, k3, k4, k5, k6.
  bool fisheye = false;
  std::vector<double> distortion;

  bool operator==(const Lens&) const = default;
  [[nodiscard]] cv::Matx33d matrix() const { return {fx, 0, cx, 0, fy, cy, 0, 0, 1}; }

  /// Where points in the camera's axes appear. Those that lie outside the image get NaN.
  [[nodiscard]] std::vector<cv::Point2f> project(const std::vector<cv::Point3f>& points) const;
  /// For each pixel, the x and y of its ray where z is 1.
  [[nodiscard]] std::vector<cv::Point2f> rays(const std::vector<cv::Point2f>& pixels) const;
};

}  // namespace rsmap::sensors
