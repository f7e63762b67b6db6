#pragma once

#include "points/segments/voxels.hpp"

namespace rsmap::sensors {

/// A cloud in upright columns, and the ground beneath each.
struct Terrain {
  /// In voxels.
  static constexpr float column_width = 4;

  /// Of voxels.
  IndexGroups columns;
  /// The middle of each column's voxels, at z = 0.
  Points3f column_centres;
  /// For each voxel.
  std::vector<float> ground_z;
  std::vector<char> is_ground;

  explicit Terrain(const VoxelCloud& voxels);
};

}  // namespace rsmap::sensors
