#pragma once

#include <array>
#include <map>

#include "voronoi/cuts.hpp"

namespace rsmap::sensors {

struct Region {
  /// The cell with the greatest clearance: a vertex of the Voronoi diagram.
  cv::Point node;
  float clearance = 0;
  int cells = 0;
  /// The cell where a robot has most room, among those that it can best reach.
  cv::Point spot;
  /// The floor that a small robot can drive over from there, in quarters of a doubling of its cells.
  int spot_range = -1;
};

struct Passage {
  Cut cut;
  /// The second lies towards perpendicular(cut.along()).
  std::array<int, 2> regions;
};

/// The free space's Voronoi graph, reduced to a node for each region and an edge for each cut between two.
/// It divides too finely on purpose: the model decides which cuts matter.
struct VoronoiGraph {
  /// Each cell's region, or 0.
  cv::Mat1i labels;
  /// Indexed by label, so the first is unused.
  std::vector<Region> regions;
  std::vector<Passage> passages;
};

VoronoiGraph make_voronoi_graph(const FloorPlan& plan);

/// For each pair of regions that face each other through a thin obstacle, the length of that obstacle in metres.
std::map<std::pair<int, int>, float> shared_walls(const FloorPlan& plan, const VoronoiGraph& graph);

}  // namespace rsmap::sensors
