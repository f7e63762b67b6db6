#pragma once

#include <optional>

#include "grid/occupancy_grid.hpp"
#include "scans/sweep.hpp"

namespace rsmap::sensors {

/// Measures a grid and its regions around a shape. Directions are unit vectors.
class GridProbe {
 public:
  /// `regions` has each cell's region, or 0.
  GridProbe(const OccupancyGrid& grid, cv::Mat1i regions);

  [[nodiscard]] std::optional<int> region_near(cv::Point2d position) const;
  /// The first region within 0.8 m of a surface, past the cells that its own noise fills.
  [[nodiscard]] std::optional<int> region_ahead(cv::Point2d from, cv::Point2d direction) const;
  /// The region ahead of its middle, or beside whatever stands there.
  [[nodiscard]] std::optional<int> region_faced(const Surface& surface) const;
  /// How far the cells stay free, or stay anything else.
  [[nodiscard]] double run_m(cv::Point2d from, cv::Point2d direction, bool free, double least_m, double most_m) const;
  /// How far the obstacle at `spot` stands out towards `facing`, or the free space there reaches back; at most 1 m.
  [[nodiscard]] double rise_m(cv::Point2d spot, cv::Point2d facing) const;
  /// How much of the way between two points has free cells, both on it and a little to one side.
  [[nodiscard]] double open_m(cv::Point2d from, cv::Point2d to, cv::Point2d side) const;

 private:
  [[nodiscard]] bool is_free(cv::Point2d position) const;
  template <class T>
  [[nodiscard]] T at(const cv::Mat_<T>& image, cv::Point2d position, T outside) const;

  const OccupancyGrid& grid_;
  cv::Mat1i regions_;
  /// The direction of the grid's rows, in cells to the metre.
  cv::Point2d along_rows_;
};

}  // namespace rsmap::sensors
