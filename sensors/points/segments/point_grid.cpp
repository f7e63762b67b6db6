#include "points/segments/point_grid.hpp"

#include <algorithm>

#include "points/origin.hpp"

namespace rsmap::sensors {
namespace {

/// A radix sort, which is five times as fast here as one by comparison.
std::vector<int> order_by_key(const std::vector<std::int64_t>& keys, std::int64_t largest) {
  constexpr int digit_bits = 11;
  constexpr int digit_mask = (1 << digit_bits) - 1;
  std::vector<int> order(keys.size());
  std::vector<int> sorted(keys.size());
  std::iota(order.begin(), order.end(), 0);
  for (int shift = 0; shift < 63 && largest >> shift > 0; shift += digit_bits) {
    std::array<int, digit_mask + 1> next{};
    for (const std::int64_t key : keys) ++next[key >> shift & digit_mask];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for (const int index : order) sorted[next[keys[index] >> shift & digit_mask]++] = index;
    order.swap(sorted);
  }
  return order;
}

}  // namespace

PointGrid::PointGrid(const Points3f& points, float cell_m) : points_(points), cell_m_(cell_m) {
  const PointBounds bounds(points);
  // A level floor at the very bottom then lies within its cells, not between two layers.
  corner_ = bounds.low - cv::Point3f(0.47F, 0.47F, 0.47F) * cell_m;
  size_ = cell_at(bounds.high) + cv::Point3i(1, 1, 1);
  std::vector<std::int64_t> keys(points.size());
  std::ranges::transform(points, keys.begin(), [&](const cv::Point3f& point) { return key_of(cell_at(point)); });
  cells_.members = order_by_key(keys, key_of(cell_at(bounds.high)));
  cells_.group_of.resize(points.size());
  cells_.starts.clear();
  for (int at = 0; at < std::ssize(points); ++at) {
    const int point = cells_.members[at];
    if (keys_.empty() || keys_.back() != keys[point]) {
      keys_.push_back(keys[point]);
      cells_.starts.push_back(at);
    }
    cells_.group_of[point] = static_cast<int>(keys_.size()) - 1;
  }
  cells_.starts.push_back(static_cast<int>(points.size()));
}

Points3f PointGrid::centres() const {
  Points3f centres(cells_.size());
  for (int cell = 0; cell < cells_.size(); ++cell) {
    cv::Point3d sum;
    for (const int point : cells_[cell]) sum += cv::Point3d(points_[point]);
    centres[cell] = sum / static_cast<double>(cells_[cell].size());
  }
  return centres;
}

std::array<PointGrid::Run, 9> PointGrid::runs_near(const cv::Point3f& position) const {
  const cv::Point3i cell = cell_at(position);
  std::array<Run, 9> runs;
  auto* run = runs.begin();
  auto first = keys_.begin();
  for (int z = std::max(cell.z - 1, 0); z <= std::min(cell.z + 1, size_.z - 1); ++z) {
    bool is_new_layer = true;
    for (int y = std::max(cell.y - 1, 0); y <= std::min(cell.y + 1, size_.y - 1); ++y) {
      const auto limit =
          is_new_layer ? keys_.end() : first + std::min<std::ptrdiff_t>(2 * size_.x, keys_.end() - first);
      is_new_layer = false;
      first = std::lower_bound(first, limit, key_of({std::clamp(cell.x - 1, 0, size_.x), y, z}));
      const std::int64_t last_key = key_of({std::min(cell.x + 1, size_.x - 1), y, z});
      const auto end = std::find_if(first, keys_.end(), [&](std::int64_t key) { return key > last_key; });
      *run++ = {cells_.starts[first - keys_.begin()], cells_.starts[end - keys_.begin()]};
    }
  }
  return runs;
}

cv::Point3i PointGrid::cell_at(const cv::Point3f& position) const {
  const cv::Point3f steps = (position - corner_) * (1 / cell_m_);
  return {cvFloor(steps.x), cvFloor(steps.y), cvFloor(steps.z)};
}

std::int64_t PointGrid::key_of(const cv::Point3i& cell) const {
  return (static_cast<std::int64_t>(cell.z) * size_.y + cell.y) * size_.x + cell.x;
}

}  // namespace rsmap::sensors
