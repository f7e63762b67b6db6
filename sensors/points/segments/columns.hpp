#pragma once

#include "points/segments/terrain.hpp"

namespace rsmap::sensors {

/// What is above, below and beside a voxel. schema/clouds.sql explains the names.
struct ColumnView {
  float top_m = 0;
  float bottom_m = 0;
  float fill = 0;
  float run_m = 0;
  float ground_seen = 0;
  float crowding = 0;
};

/// One for each voxel.
std::vector<ColumnView> view_columns(const VoxelCloud& voxels, const Terrain& terrain);

}  // namespace rsmap::sensors
