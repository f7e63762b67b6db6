#include "points/segments/voxels.hpp"

namespace rsmap::sensors {

VoxelCloud::VoxelCloud(const Points3f& points, float voxel_m) : voxel_m_(voxel_m) {
  using enum Neighbourhoods::Keep;
  scales_.reserve(3);
  for (const Scale scale : {fine, middle, coarse}) {
    const float width_m = voxel_m * static_cast<float>(1 << scale);
    const PointGrid grid(scale == fine ? points : centres(), width_m);
    Points3f thinned = grid.centres();
    Neighbourhoods near(thinned, reach * width_m, scale == fine ? members_too : spreads);
    scales_.push_back({std::move(thinned), grid.cells().group_of, std::move(near)});
  }
}

}  // namespace rsmap::sensors
