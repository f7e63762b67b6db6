#pragma once

#include "grid/occupancy_grid.hpp"
#include "scans/scan.hpp"

namespace rsmap::sensors {

/// Counts, for each cell, the beams that ended in it and the beams that went through.
class BeamTally {
 public:
  explicit BeamTally(cv::Size size) : hits_(size, 0), passes_(size, 0) {}

  /// In cells, whose centres are whole numbers. `along` is a unit vector.
  void add(cv::Point2f from, cv::Point2f along, float range, bool hit);

  /// A cell is occupied if more than `occupied_share` of its beams ended there.
  [[nodiscard]] cv::Mat1b cells(float occupied_share, int passes_needed) const;

 private:
  cv::Mat1f hits_;
  cv::Mat1f passes_;
};

/// The grid that just holds the scans. Its cells' edges are whole multiples of the resolution.
OccupancyGrid grid_of_scans(const std::vector<Scan>& scans, double resolution_m);

}  // namespace rsmap::sensors
