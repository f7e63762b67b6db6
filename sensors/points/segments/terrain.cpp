#include "points/segments/terrain.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

// The ground is made of columns' lowest voxels: those that nothing stands on, and that do not rise steeply from others.
namespace rsmap::sensors {
namespace {

constexpr float steepest_slope = 0.22F;
/// The upward part of the normal of a bank that still counts as ground.
constexpr float least_level = 0.85F;

cv::Point3f flattened(const cv::Point3f& point) { return {point.x, point.y, 0}; }

/// The lowest voxels of some columns.
struct Feet {
  Points3f places;
  std::vector<float> z;

  void add(const cv::Point3f& place, float height) {
    places.push_back(place);
    z.push_back(height);
  }
};

class GroundFinder {
 public:
  GroundFinder(const VoxelCloud& voxels, const IndexGroups& columns)
      : voxels_(voxels), unit_m_(voxels.voxel_m()), column_m_(Terrain::column_width * unit_m_) {
    const auto z_of = [&](int voxel) { return voxels.centres()[voxel].z; };
    for (int column = 0; column < columns.size(); ++column) {
      const int lowest = lowest_.emplace_back(std::ranges::min(columns[column], {}, z_of));
      feet_.add(flattened(voxels.centres()[lowest]), z_of(lowest));
      is_bare_.push_back(std::ranges::none_of(columns[column], [&](int voxel) {
        const float rise_m = z_of(voxel) - z_of(lowest);
        return rise_m > 2 * unit_m_ && rise_m < 6 * unit_m_;
      }));
    }
    is_ground_ = is_bare_;
    drop_strays();
    for (const float width : {1.0F, 4.0F, 16.0F}) drop_raised(width * column_m_);
    climb_banks();
  }

  /// For each column: its own foot if that is ground, else a mean of the nearest that are.
  [[nodiscard]] std::vector<float> heights() const {
    std::vector<float> heights = feet_.z;
    std::vector<int> open;
    for (int column = 0; column < std::ssize(heights); ++column) {
      if (!is_ground_[column]) open.push_back(column);
    }
    if (open.size() == heights.size()) std::ranges::fill(heights, std::ranges::min(heights)), open.clear();
    for (float block_m = column_m_; !open.empty(); block_m *= 3) {
      const Feet ground = lowest_ground_in_blocks(block_m);
      const PointGrid grid(ground.places, 3 * block_m);
      std::erase_if(open, [&](int column) {
        double sum = 0;
        double weights = 0;
        grid.visit_near(feet_.places[column], [&](int other, double square) {
          const double weight = 1 / (square * square + 1e-6 * unit_m_);
          sum += weight * ground.z[other];
          weights += weight;
        });
        if (weights > 0) heights[column] = static_cast<float>(sum / weights);
        return weights > 0;
      });
    }
    return heights;
  }

 private:
  [[nodiscard]] Feet lowest_ground_in_blocks(float block_m) const {
    Feet all;
    for (size_t column = 0; column < is_ground_.size(); ++column) {
      if (is_ground_[column]) all.add(feet_.places[column], feet_.z[column]);
    }
    if (block_m <= column_m_) return all;
    const PointGrid blocks(all.places, block_m);
    Feet lowest;
    for (int block = 0; block < blocks.cells().size(); ++block) {
      const int foot = std::ranges::min(blocks.cells()[block], {}, [&](int one) { return all.z[one]; });
      lowest.add(all.places[foot], all.z[foot]);
    }
    return lowest;
  }

  template <class Visit>
  void for_each_ground(Visit visit) const {
    tbb::parallel_for<size_t>(0, is_ground_.size(), [&](size_t column) {
      if (is_ground_[column]) visit(column);
    });
  }

  /// Reflections make points below the ground, which few feet round about agree with.
  void drop_strays() {
    const PointGrid grid(feet_.places, 4 * column_m_);
    for_each_ground([&](size_t column) {
      int alike = 0;
      int higher = 0;
      grid.visit_near(feet_.places[column], [&](int other, float square) {
        const float rise_m = feet_.z[other] - feet_.z[column];
        const float allowed_m = allowed_rise_m(square);
        alike += std::abs(rise_m) <= allowed_m;
        higher += is_bare_[other] && rise_m > allowed_m;
      });
      if (alike < 3 || higher > 2 * alike) is_ground_[column] = false;
    });
  }

  void drop_raised(float block_m) {
    const Feet ground = lowest_ground_in_blocks(block_m);
    const PointGrid grid(ground.places, 4 * block_m);
    for_each_ground([&](size_t column) {
      bool is_raised = false;
      grid.visit_near(feet_.places[column], [&](int other, float square) {
        const float rise_m = feet_.z[column] - ground.z[other];
        is_raised |= rise_m > unit_m_ && rise_m > allowed_rise_m(square);
      });
      is_ground_[column] = !is_raised;
    });
  }

  /// Spreads the ground over smooth slopes, however steeply they rise from elsewhere.
  void climb_banks() {
    const auto is_smooth = [&](int column) {
      const PointSpread& spread = voxels_.spread(lowest_[column], VoxelCloud::fine);
      return is_bare_[column] && spread.normal.z > least_level && spread.scattered() < 0.2F;
    };
    const PointGrid grid(feet_.places, 2 * column_m_);
    std::vector<int> open;
    for (int column = 0; column < std::ssize(is_ground_); ++column) {
      if (!is_ground_[column] && is_smooth(column)) open.push_back(column);
    }
    while (!open.empty()) {
      const int column = open.back();
      open.pop_back();
      if (is_ground_[column]) continue;
      const size_t before = open.size();
      grid.visit_near(feet_.places[column], [&](int other, float square) {
        if (std::abs(feet_.z[other] - feet_.z[column]) > std::min(0.6F * std::sqrt(square), 2 * unit_m_)) return;
        if (is_ground_[other]) is_ground_[column] = true;
        if (!is_ground_[other] && is_smooth(other)) open.push_back(other);
      });
      if (!is_ground_[column]) open.resize(before);
    }
  }

  [[nodiscard]] float allowed_rise_m(float square_m2) const { return unit_m_ + steepest_slope * std::sqrt(square_m2); }

  const VoxelCloud& voxels_;
  float unit_m_;
  float column_m_;
  // For each column.
  std::vector<int> lowest_;
  Feet feet_;
  std::vector<char> is_bare_;
  std::vector<char> is_ground_;
};

}  // namespace

Terrain::Terrain(const VoxelCloud& voxels) : ground_z(voxels.size()), is_ground(voxels.size()) {
  Points3f places(voxels.size());
  std::ranges::transform(voxels.centres(), places.begin(), flattened);
  const PointGrid grid(places, column_width * voxels.voxel_m());
  columns = grid.cells();
  column_centres = grid.centres();
  const std::vector<float> heights = GroundFinder(voxels, columns).heights();
  for (int voxel = 0; voxel < voxels.size(); ++voxel) {
    ground_z[voxel] = heights[columns.group_of[voxel]];
    const float height = (voxels.centres()[voxel].z - ground_z[voxel]) / voxels.voxel_m();
    const PointSpread& spread = voxels.spread(voxel, VoxelCloud::fine);
    const bool is_level = spread.normal.z > least_level && spread.scattered() < 0.3F;
    is_ground[voxel] = height < (is_level ? 2.0F : 0.8F);
  }
}

}  // namespace rsmap::sensors
