#pragma once

#include "points/segments/neighbourhoods.hpp"

namespace rsmap::sensors {

/// A cloud thinned to one point in each cube, which evens out its density, and the shape of what lies round each.
class VoxelCloud {
 public:
  /// Each scale has voxels twice as wide as the one before, and looks this many of them far.
  static constexpr float reach = 3;
  enum Scale { fine, middle, coarse, wide };
  static constexpr std::array scales{fine, middle, coarse, wide};

  VoxelCloud(const Points3f& points, float voxel_m);

  [[nodiscard]] float voxel_m() const { return voxel_m_; }
  [[nodiscard]] int size() const { return static_cast<int>(centres().size()); }
  [[nodiscard]] const Points3f& centres(Scale scale = fine) const { return scales_[scale].centres; }
  [[nodiscard]] int voxel_of(size_t point) const { return scales_[fine].voxel_of[point]; }

  /// Where the cloud is too sparse to show a shape at this scale, the next that does stands in.
  [[nodiscard]] const PointSpread& spread(int voxel, Scale scale) const {
    constexpr int least_count = 5;
    for (int at = scale;; ++at) {
      const PointSpread& found = scales_[at].near.spread(at == fine ? voxel : scales_[at].voxel_of[voxel]);
      if (found.count >= least_count || at == wide) return found;
    }
  }
  /// Those within the fine reach, itself included.
  [[nodiscard]] std::span<const int> neighbours(int voxel) const { return scales_[fine].near.members(voxel); }

 private:
  struct Thinned {
    Points3f centres;
    /// For each point at the fine scale, and for each fine voxel at the others.
    std::vector<int> voxel_of;
    Neighbourhoods near;
  };

  float voxel_m_;
  std::array<Thinned, scales.size()> scales_;
};

}  // namespace rsmap::sensors
