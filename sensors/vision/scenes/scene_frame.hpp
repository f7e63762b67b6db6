#pragma once

#include <map>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>

namespace rsmap::sensors {

/// A number for each category.
using SceneScores = std::map<std::string, double>;

/// Where a camera stood on the floor, and the way that it looked.
struct Viewpoint {
  cv::Point2d position;
  double yaw = 0;
};

/// A row of scene_frame, with its scores.
struct SceneFrame {
  std::optional<std::string> image;
  std::optional<std::int64_t> time_ns;
  std::optional<Viewpoint> viewpoint;
  /// Across the image, if its lens is known.
  std::optional<double> view_rad;
  SceneScores scores;
};

}  // namespace rsmap::sensors
