#pragma once

#include "voronoi/floor_plan.hpp"

namespace rsmap::sensors {

/// The two perpendicular directions that most walls take, around each point: buildings bend, and have wings.
class WallAxes {
 public:
  explicit WallAxes(const FloorPlan& plan);

  /// The angle from `along` to the nearest axis, from 0 to pi / 4.
  [[nodiscard]] float skew(cv::Point2f point, cv::Point2f along) const;

  /// One of the two directions that most walls of the whole map take.
  [[nodiscard]] cv::Point2f overall() const;

 private:
  /// Edge directions summed as (cos, sin) of four times their angle, so that perpendicular walls agree.
  cv::Mat2f votes_;
};

}  // namespace rsmap::sensors
