#pragma once

#include "grid/occupancy_grid.hpp"

namespace rsmap::sensors {

/// Every grid is resampled to this, so that features mean the same on all maps.
constexpr float cell_m = 0.05F;
constexpr float cells_per_m = 1 / cell_m;

/// The mapped part of a grid, as masks of one size with a blocked margin.
struct FloorPlan {
  /// The part of the grid that the masks cover, margin apart.
  cv::Rect window;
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
  /// From each cell of `space` to the nearest cell outside it, in cells.
  cv::Mat1f clearance;
  /// For each cell outside `space`, the extent of its obstacle in cells, at most 400.
  cv::Mat1w obstacle_extent;

  static constexpr int margin = 4;

  /// The masks less their margin.
  [[nodiscard]] cv::Rect inside() const { return {margin, margin, space.cols - 2 * margin, space.rows - 2 * margin}; }
  [[nodiscard]] cv::Point2d to_grid(cv::Point2d cell) const;
};

FloorPlan make_floor_plan(const OccupancyGrid& grid);

}  // namespace rsmap::sensors
