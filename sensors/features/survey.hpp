#pragma once

#include <rsmap/value.hpp>

#include "features/features.hpp"
#include "voronoi/pockets.hpp"

namespace rsmap::sensors {

/// All that is stored about a grid.
struct Survey {
  /// Without its masks.
  FloorPlan plan;
  /// Without its labels.
  VoronoiGraph graph;
  /// The main direction of the walls.
  cv::Point2f axis;
  std::string png;
  std::vector<Features> regions;
  std::vector<PassageFeatures> passages;
  std::vector<std::vector<int>> arms;
  std::map<std::pair<int, int>, float> shared_walls;
  std::map<std::pair<int, int>, float> sight;
  std::vector<Pocket> pockets;
  /// By label: the regions', and then the pockets'.
  std::vector<Blob> footprints;
};

Survey survey_grid(const OccupancyGrid& grid);

}  // namespace rsmap::sensors
