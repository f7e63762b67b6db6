#include "points/segments/columns.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>

namespace rsmap::sensors {

std::vector<ColumnView> view_columns(const VoxelCloud& voxels, const Terrain& terrain) {
  // A column is a bit for each storey that holds something other than ground. The last takes all that is higher.
  using Storeys = std::uint64_t;
  const float storey_m = 3 * voxels.voxel_m();
  const auto height_of = [&](int voxel) { return voxels.centres()[voxel].z - terrain.ground_z[voxel]; };
  const auto storey_at = [&](float height_m) { return static_cast<int>(std::clamp(height_m / storey_m, 0.0F, 63.0F)); };
  std::vector<Storeys> storeys(terrain.columns.size());
  for (int voxel = 0; voxel < voxels.size(); ++voxel) {
    if (!terrain.is_ground[voxel])
      storeys[terrain.columns.group_of[voxel]] |= Storeys{1} << storey_at(height_of(voxel));
  }

  constexpr float reach_columns = 2.5F;
  constexpr float columns_in_reach = 20;
  const PointGrid grid(terrain.column_centres, reach_columns * Terrain::column_width * voxels.voxel_m());
  std::vector<ColumnView> views(voxels.size());
  tbb::parallel_for(0, terrain.columns.size(), [&](int column) {
    const Storeys own = storeys[column];
    ColumnView view{.bottom_m = own ? INFINITY : 0};
    for (const int voxel : terrain.columns[column]) {
      view.top_m = std::max(view.top_m, height_of(voxel));
      if (terrain.is_ground[voxel]) view.ground_seen = 1;
      if (!terrain.is_ground[voxel]) view.bottom_m = std::min(view.bottom_m, height_of(voxel));
    }
    view.fill = static_cast<float>(std::popcount(own)) / static_cast<float>(storey_at(view.top_m) + 1);
    std::array<int, 64> crowd{};
    grid.visit_near(terrain.column_centres[column], [&](int other, float /*square*/) {
      for (Storeys rest = storeys[other]; rest && other != column; rest &= rest - 1) ++crowd[std::countr_zero(rest)];
    });
    for (const int voxel : terrain.columns[column]) {
      const int storey = storey_at(height_of(voxel));
      const int run = std::countr_one(own >> storey) + std::countl_one(own << (63 - storey)) - 1;
      view.run_m = static_cast<float>(std::max(run, 0)) * storey_m;
      view.crowding = std::min(static_cast<float>(crowd[storey]) / columns_in_reach, 1.0F);
      views[voxel] = view;
    }
  });
  return views;
}

}  // namespace rsmap::sensors
