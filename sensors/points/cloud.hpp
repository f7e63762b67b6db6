#pragma once

#include <cstdint>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace rsmap::sensors {

/// Points in a frame with z up. Each of the other lists is empty, or as long as `points`.
struct Cloud {
  /// Points are measured from here, so that floats do for coordinates in the millions of metres.
  cv::Point3d origin_m;
  /// All are finite.
  std::vector<cv::Point3f> points;
  /// Red, green and blue.
  std::vector<cv::Vec3b> colours;
  std::vector<float> intensities;
  /// Indices into `label_names`, where an empty name means that the label is not known.
  std::vector<std::uint16_t> labels;
  std::vector<std::string> label_names;

  /// Where it was seen from: in the frame itself, not from `origin_m`.
  std::optional<cv::Point3d> sensor_m;
  std::optional<std::int64_t> time_ns;

  [[nodiscard]] cv::Point3d position_m(size_t point) const { return origin_m + cv::Point3d(points[point]); }
};

/// Carries the points and the sensor into another frame: p becomes rotation * p + translation.
void move_cloud(Cloud& cloud, const cv::Matx33d& rotation, const cv::Point3d& translation_m);

}  // namespace rsmap::sensors
