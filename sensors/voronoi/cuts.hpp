#pragma once

#include "voronoi/floor_plan.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::sensors {

/// A straight line across free space, between two blocked cells: somewhere that one place might end.
struct Cut {
  cv::Point2f from;
  cv::Point2f to;
  /// Whether it lies at a minimum of clearance; otherwise it continues a wall.
  bool narrowest = false;

  [[nodiscard]] float width() const { return length(to - from); }
  [[nodiscard]] cv::Point2f middle() const { return (from + to) / 2; }
  [[nodiscard]] cv::Point2f along() const { return (to - from) / width(); }
};

constexpr float widest_cut_m = 5;

/// Cuts through the Voronoi graph's critical points, where clearance along the graph is least.
std::vector<Cut> critical_cuts(const FloorPlan& plan);

/// Cuts that carry a straight wall on past its end.
std::vector<Cut> wall_continuations(const FloorPlan& plan);

}  // namespace rsmap::sensors
