#pragma once

#include "grid/occupancy_grid.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::sensors {

/// Every grid is resampled to this, so that features mean the same on all maps.
constexpr float cell_m = 0.05F;
constexpr float cells_per_m = 1 / cell_m;

/// The mapped part of a grid, as masks of one size with a blocked margin.
struct FloorPlan {
  /// The part of the grid that the masks cover, margin apart.
  cv::Rect window;
  cv::Size size;

  /// Occupied cells that touch the floor.
  cv::Mat1b surface;
  /// Within a cell or two of something occupied.
  cv::Mat1b seen;
  /// Unknown cells between rays, taken for floor.
  cv::Mat1b unseen;
  /// Near an obstacle as small as a chair's leg or a bin.
  cv::Mat1b clutter;
  /// The floor less its cracks and single rays, with small obstacles taken away. This is what gets divided.
  cv::Mat1b space;
  /// The floor with all free-standing furniture taken away.
  cv::Mat1b bare;
  /// From each cell of `space` to the nearest cell outside it, in 1 / clearance_steps cells.
  cv::Mat1w clearance;
  /// For each cell outside `space`, the extent of its obstacle in decimetres, at most 200.
  cv::Mat1b obstacle_dm;
  /// From each cell to the nearest obstacle, small ones included, in steps along rows and columns.
  cv::Mat1b elbow_room;

  static constexpr int margin = 4;
  static constexpr int clearance_steps = 16;

  /// From a mask of the window, the cells of which more than `share` lies on it.
  [[nodiscard]] cv::Mat1b resample(const cv::Mat1b& mask, double share) const;
  /// In cells.
  [[nodiscard]] float clearance_at(cv::Point2f point) const {
    return static_cast<float>(sample(clearance, point)) / clearance_steps;
  }
  /// How many cells a ray can advance from here without passing an obstacle.
  [[nodiscard]] int leap(cv::Point2f point) const {
    return std::max(1, sample(clearance, point) / clearance_steps - 1);
  }
  /// How far a ray stays on `mask`, which is `space` or `bare`.
  [[nodiscard]] float cast_ray(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float limit) const;
  /// The masks less their margin.
  [[nodiscard]] cv::Rect inside() const { return {margin, margin, size.width - 2 * margin, size.height - 2 * margin}; }
  [[nodiscard]] cv::Point2d to_grid(cv::Point2d cell) const;
};

FloorPlan make_floor_plan(const OccupancyGrid& grid);

}  // namespace rsmap::sensors
