#include "points/segments/partition.hpp"

#include <algorithm>

#include "points/origin.hpp"

// Planes and cylinders are grown whole, and then cut up, as is the rest. Lengths are in voxels.
namespace rsmap::sensors {
namespace {

using enum SegmentShape;

constexpr int none = -1;
constexpr size_t least_plane_voxels = 12;
constexpr size_t least_cylinder_voxels = 4;
constexpr size_t least_segment_voxels = 5;
constexpr float tile_width = 12;
constexpr float lump_reach = 8;
constexpr float surface_reach = 14;

class Partitioner {
 public:
  Partitioner(const VoxelCloud& voxels, const Terrain& terrain)
      : voxels_(voxels), centres_(voxels.centres()), whole_of_(voxels.size(), none), segment_of_(whole_of_) {
    for (int voxel = 0; voxel < voxels.size(); ++voxel) {
      shape_of_.push_back(terrain.is_ground[voxel] ? ground : local_shape(voxel));
    }
    for (int voxel = 0; voxel < voxels.size(); ++voxel) grow_whole(voxel);
    tile(ground);
    for (int voxel = 0; voxel < voxels.size(); ++voxel) grow_segment(voxel);
    attach_crumbs();
    std::ranges::replace_if(
        shape_of_, [](SegmentShape shape) { return shape != ground; }, lump);
    tile(lump);
  }

  VoxelPartition result() && {
    result_.segments = {std::move(segment_of_), static_cast<int>(result_.shapes.size())};
    return std::move(result_);
  }

 private:
  [[nodiscard]] const PointSpread& straightest(int voxel) const {
    const PointSpread& fine = voxels_.spread(voxel, VoxelCloud::fine);
    const PointSpread& middle = voxels_.spread(voxel, VoxelCloud::middle);
    return fine.linear() > middle.linear() ? fine : middle;
  }

  [[nodiscard]] SegmentShape local_shape(int voxel) const {
    const PointSpread& fine = voxels_.spread(voxel, VoxelCloud::fine);
    const PointSpread& middle = voxels_.spread(voxel, VoxelCloud::middle);
    // One sweep of a laser across a surface is a line too, so a thin thing needs company to count as one up close.
    if (middle.linear() > 0.6F ||
        (fine.linear() > 0.6F && voxels_.neighbours(voxel).size() > 4 && middle.planar() < 0.5F)) {
      return cylinder;
    }
    return flattest(voxel).scattered() < 0.22F ? plane : lump;
  }

  [[nodiscard]] const PointSpread& flattest(int voxel) const {
    return voxels_.spread(voxel, voxels_.neighbours(voxel).size() < 8 ? VoxelCloud::middle : VoxelCloud::fine);
  }

  /// Gives `mark` to the seed, and to the unmarked voxels that can be reached from it through those that `accepts`.
  template <class Accepts>
  void flood(int seed, std::vector<int>& marks, int mark, Accepts accepts) {
    flooded_.assign(1, seed);
    marks[seed] = mark;
    for (size_t next = 0; next < flooded_.size(); ++next) {
      const int from = flooded_[next];
      for (const int voxel : voxels_.neighbours(from)) {
        if (marks[voxel] != none || !accepts(from, voxel)) continue;
        marks[voxel] = mark;
        flooded_.push_back(voxel);
      }
    }
  }

  void grow_whole(int seed) {
    const SegmentShape shape = shape_of_[seed];
    if (whole_of_[seed] != none || (shape != plane && shape != cylinder)) return;
    const auto direction = [&](int voxel) { return shape == plane ? flattest(voxel).normal : straightest(voxel).axis; };
    cv::Point3f sum = direction(seed);
    flood(seed, whole_of_, static_cast<int>(whole_m_.size()), [&](int from, int voxel) {
      if (shape_of_[voxel] != shape) return false;
      const float agreement = direction(voxel).dot(sum);
      if (agreement * agreement < 0.8F * sum.dot(sum)) return false;
      const float along = std::abs((centres_[voxel] - centres_[from]).dot(direction(from)));
      if (shape == plane && along > 0.7F * voxels_.voxel_m()) return false;
      sum += agreement > 0 ? direction(voxel) : -direction(voxel);
      return true;
    });
    const bool is_small = flooded_.size() < (shape == plane ? least_plane_voxels : least_cylinder_voxels);
    PointBounds bounds(centres_[seed]);
    for (const int voxel : flooded_) {
      bounds.add(centres_[voxel]);
      if (is_small) shape_of_[voxel] = lump, whole_of_[voxel] = none;
    }
    if (!is_small) whole_m_.push_back(static_cast<float>(cv::norm(bounds.high - bounds.low)));
  }

  void grow_segment(int seed) {
    if (segment_of_[seed] != none) return;
    const int whole = whole_of_[seed];
    const float reach_m = (whole == none ? lump_reach : surface_reach) * voxels_.voxel_m();
    flood(seed, segment_of_, static_cast<int>(result_.shapes.size()), [&](int /*from*/, int voxel) {
      const cv::Point3f offset = centres_[voxel] - centres_[seed];
      return whole_of_[voxel] == whole && offset.dot(offset) < reach_m * reach_m;
    });
    if (flooded_.size() >= (shape_of_[seed] == cylinder ? least_cylinder_voxels : least_segment_voxels)) {
      return add_segment(shape_of_[seed], whole == none ? 0 : whole_m_[whole]);
    }
    for (const int voxel : flooded_) segment_of_[voxel] = crumb;
  }

  /// Voxels that made too small a segment join the nearest one that they touch.
  void attach_crumbs() {
    std::ranges::replace(segment_of_, crumb, none);
    const std::vector<int> before = segment_of_;
    for (int voxel = 0; voxel < voxels_.size(); ++voxel) {
      if (before[voxel] != none) continue;
      double nearest_m = INFINITY;
      for (const int other : voxels_.neighbours(voxel)) {
        if (before[other] == none || shape_of_[other] == ground) continue;
        const double distance_m = cv::norm(centres_[other] - centres_[voxel]);
        if (distance_m < nearest_m) nearest_m = distance_m, segment_of_[voxel] = before[other];
      }
    }
  }

  /// Puts the free voxels of a shape into segments by position alone. Where they are sparse, the tiles are larger.
  void tile(SegmentShape shape) {
    for (const float widening : {1.0F, 2.0F}) {
      std::vector<int> free;
      Points3f places;
      for (int voxel = 0; voxel < voxels_.size(); ++voxel) {
        if (segment_of_[voxel] != none || shape_of_[voxel] != shape) continue;
        free.push_back(voxel);
        places.push_back(centres_[voxel]);
        if (shape == ground) places.back().z = 0;
      }
      const PointGrid grid(places, widening * tile_width * voxels_.voxel_m());
      const size_t least_voxels = widening > 1 ? 1 : shape == ground ? 16 : 3;
      for (int cell = 0; cell < grid.cells().size(); ++cell) {
        if (grid.cells()[cell].size() < least_voxels) continue;
        std::vector<int> members;
        for (const int member : grid.cells()[cell]) members.push_back(free[member]);
        const size_t step = shape == ground ? sort_and_find_step(members) : 0;
        add_tile(std::span(members).first(step), shape);
        add_tile(std::span(members).subspan(step), shape);
      }
    }
  }

  /// Returns how many of the voxels lie below a step, such as a kerb; 0 if there is none.
  size_t sort_and_find_step(std::vector<int>& members) const {
    std::ranges::sort(members, {}, [&](int voxel) { return std::pair(centres_[voxel].z, voxel); });
    const auto height = [&](size_t at) -> double { return centres_[members[at]].z - centres_[members[0]].z; };
    const auto count = static_cast<double>(members.size());
    double sum = 0;
    double squares = 0;
    for (size_t at = 0; at < members.size(); ++at) sum += height(at), squares += height(at) * height(at);
    // Two levels explain three quarters of the variance of an even slope.
    double best = 0.85 * (squares - sum * sum / count);
    size_t step = 0;
    double sum_below = 0;
    for (size_t below = 1; below + least_segment_voxels <= members.size(); ++below) {
      sum_below += height(below - 1);
      const double above = count - static_cast<double>(below);
      const double rise_m = (sum - sum_below) / above - sum_below / (count - above);
      const double explained = rise_m * rise_m * above * (count - above) / count;
      if (below < least_segment_voxels || rise_m < voxels_.voxel_m() / 3 || explained <= best) continue;
      best = explained;
      step = below;
    }
    return step;
  }

  void add_tile(std::span<const int> members, SegmentShape shape) {
    for (const int voxel : members) segment_of_[voxel] = static_cast<int>(result_.shapes.size());
    if (!members.empty()) add_segment(shape, 0);
  }

  void add_segment(SegmentShape shape, float whole_m) {
    result_.shapes.push_back(shape);
    result_.whole_m.push_back(whole_m);
  }

  static constexpr int crumb = -2;

  const VoxelCloud& voxels_;
  const Points3f& centres_;
  std::vector<SegmentShape> shape_of_;
  std::vector<int> whole_of_;
  std::vector<int> segment_of_;
  std::vector<float> whole_m_;
  std::vector<int> flooded_;
  VoxelPartition result_;
};

}  // namespace

VoxelPartition partition_voxels(const VoxelCloud& voxels, const Terrain& terrain) {
  return Partitioner(voxels, terrain).result();
}

}  // namespace rsmap::sensors
