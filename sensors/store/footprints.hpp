#pragma once

#include <rsmap/value.hpp>

#include "voronoi/graph.hpp"

namespace rsmap::sensors {

/// The cells of each label below `count` in the original grid, as `region.runs`. It uses the labels up.
std::vector<Blob> footprints_of(cv::Mat1i labels, size_t count, const OccupancyGrid& grid, const FloorPlan& plan);

void paint_footprint(const Blob& runs, int label, cv::Mat1i& image);

}  // namespace rsmap::sensors
