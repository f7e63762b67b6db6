#pragma once

#include "points/segments/terrain.hpp"

namespace rsmap::sensors {

enum class SegmentShape : std::uint8_t { ground, plane, cylinder, lump };

/// A cloud's voxels in segments, each small enough to have one label.
struct VoxelPartition {
  IndexGroups segments;
  /// For each segment.
  std::vector<SegmentShape> shapes;
  /// The size of the whole plane or cylinder that it was cut from; 0 for the others.
  std::vector<float> whole_m;
};

VoxelPartition partition_voxels(const VoxelCloud& voxels, const Terrain& terrain);

}  // namespace rsmap::sensors
