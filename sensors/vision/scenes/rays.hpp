#pragma once

#include <rsmap/database.hpp>

#include "grid/occupancy_grid.hpp"
#include "vision/scenes/scene_frame.hpp"

namespace rsmap::sensors {

/// Writes a map's rows of scene_cell, and the rays that join frames to them. The rays are the laser's, within the
/// camera's view: they end at the obstacles of the occupancy grid, so a map that kept no scans has them too.
class SceneRays {
 public:
  SceneRays(Database& database, std::int64_t map_id);

  /// False if the map has no grid, or no floor.
  [[nodiscard]] bool has_floor() const { return !cells_.empty(); }
  [[nodiscard]] std::optional<int> region_at(cv::Point2d position) const;
  void cast(std::int64_t frame_id, const Viewpoint& viewpoint, double view_rad, double range_m);

 private:
  struct Cell {
    int region = 0;
    int pixels = 0;
    cv::Point2d pixel_sum;
    /// 0 until a ray crosses it.
    std::int64_t id = 0;
  };

  void cut_into_cells(const cv::Mat1i& regions);
  std::int64_t stored_id(Cell& cell);

  Database& database_;
  std::int64_t map_id_;
  Statement add_cell_;
  Statement add_ray_;
  OccupancyGrid grid_;
  std::vector<Cell> cells_;
  /// Each pixel's index in `cells_`, or -1.
  cv::Mat1i cell_at_;
};

}  // namespace rsmap::sensors
