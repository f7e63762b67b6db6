#pragma once

#include <array>

#include "voronoi/floor_plan.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::sensors {

/// The scan that a laser would take from a point, if it saw past free-standing furniture.
struct View {
  static constexpr int rays = 72;
  static constexpr float reach = 12 * cells_per_m;
  std::array<cv::Point2f, rays> directions;
  std::array<float, rays> ranges;

  View(const FloorPlan& plan, cv::Point2f from, double first_angle) {
    for (int i = 0; i < rays; ++i) {
      directions[i] = direction(first_angle + 2 * CV_PI * i / rays);
      ranges[i] = cast_ray(plan.bare, from, directions[i], reach);
    }
  }

  /// The area that one ray of this range stands for.
  static float sector_m2(float range) { return CV_PI / rays * range * range * cell_m * cell_m; }
};

}  // namespace rsmap::sensors
