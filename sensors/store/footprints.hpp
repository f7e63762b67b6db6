#pragma once

#include <rsmap/value.hpp>

#include "voronoi/graph.hpp"

namespace rsmap::sensors {

/// Each region's cells in the original grid, with the floor under its furniture, as `region.runs`. Indexed by label.
std::vector<Blob> region_footprints(const OccupancyGrid& grid, const FloorPlan& plan, const VoronoiGraph& graph);

void paint_footprint(const Blob& runs, int label, cv::Mat1i& image);

}  // namespace rsmap::sensors
