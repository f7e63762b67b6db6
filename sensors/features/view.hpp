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

  View(const FloorPlan& plan, cv::Point2f from, cv::Point2f first) {
    const cv::Point2f between_rays = direction(2 * CV_PI / rays);
    for (int i = 0; i < rays; ++i) {
      directions[i] = i == 0 ? first : turned(directions[i - 1], between_rays);
      ranges[i] = plan.cast_ray(plan.bare, from, directions[i], reach);
    }
  }

  /// The area that one ray of this range stands for.
  static float sector_m2(float range) { return CV_PI / rays * range * range * cell_m * cell_m; }
};

}  // namespace rsmap::sensors
