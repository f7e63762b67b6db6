#pragma once

#include <string_view>

#include "features/wall_axes.hpp"
#include "voronoi/graph.hpp"

// What is measured about each primitive. schema/voronoi.sql explains every name.
namespace rsmap::sensors {

struct Feature {
  std::string_view column;
  double value;
};
using Features = std::vector<Feature>;

/// Indexed by label.
std::vector<Features> region_features(const OccupancyGrid& grid, const FloorPlan& plan, const VoronoiGraph& graph,
                                      const WallAxes& axes);

/// For each way out of a region's node that is as wide as a hallway and runs straight for a while, the region it
/// reaches.
std::vector<int> arms_of(const FloorPlan& plan, const VoronoiGraph& graph, const Region& region);

/// For each pair of regions, the area of one that is visible within 5 m, integrated over the other: in m^4.
std::map<std::pair<int, int>, float> sight_between_regions(const FloorPlan& plan, const VoronoiGraph& graph);

/// How a passage sits in the whole graph. Its arrays follow Passage::regions.
struct Surroundings {
  std::array<float, 2> basin_m2;
  std::array<float, 2> basin_clearance_m;
  bool bypassed;
  float detour_m;
};
std::vector<Surroundings> passage_surroundings(const VoronoiGraph& graph);

struct PassageFeatures {
  Features own;
  std::array<int, 2> regions;
  std::array<Features, 2> sides;
  std::array<Features, 2> jambs;
};
std::vector<PassageFeatures> passage_features(const FloorPlan& plan, const VoronoiGraph& graph, const WallAxes& axes);

}  // namespace rsmap::sensors
