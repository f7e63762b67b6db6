#include "points/segments/voxels.hpp"

#include <tbb/parallel_for.h>

namespace rsmap::sensors {

VoxelCloud::VoxelCloud(const Points3f& points, float voxel_m) : voxel_m_(voxel_m) {
  const auto width_m = [&](size_t scale) { return voxel_m * static_cast<float>(1 << scale); };
  const auto thin = [&](const Points3f& finer, size_t scale) {
    const PointGrid grid(finer, width_m(scale));
    scales_[scale] = {grid.centres(), grid.cells().group_of};
  };
  thin(points, fine);
  tbb::parallel_for<size_t>(0, scales.size(), [&](size_t scale) {
    using enum Neighbourhoods::Keep;
    if (scale != fine) thin(centres(), scale);
    scales_[scale].near = {scales_[scale].centres, reach * width_m(scale), scale == fine ? members_too : spreads};
  });
}

}  // namespace rsmap::sensors
