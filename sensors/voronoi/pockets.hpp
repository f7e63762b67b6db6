#pragma once

#include "voronoi/graph.hpp"

namespace rsmap::sensors {

/// Unknown or faint ground that obstacles and floor enclose: the inside of a cupboard, a shaft or a thick wall.
struct Pocket {
  struct Contact {
    /// Outline that faces the region, and the sum over it of the obstacle's thickness there.
    float length_m = 0;
    float gap_m2 = 0;
  };

  cv::Point2d centre;
  float area_m2;
  std::map<int, Contact> regions;
};

/// Labels the floor under free-standing furniture as its region's, and then the pockets, from `regions.size()` on.
std::vector<Pocket> label_hidden_floor(const OccupancyGrid& grid, const FloorPlan& plan, VoronoiGraph& graph);

}  // namespace rsmap::sensors
