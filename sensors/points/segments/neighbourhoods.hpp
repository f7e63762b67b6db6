#pragma once

#include "points/segments/point_grid.hpp"
#include "points/segments/spread.hpp"

namespace rsmap::sensors {

/// What lies within a radius of each of some points, itself included.
class Neighbourhoods {
 public:
  enum class Keep { spreads, members_too };

  Neighbourhoods(const Points3f& points, float radius_m, Keep keep);
  Neighbourhoods() = default;
  Neighbourhoods(Neighbourhoods&&) = default;
  Neighbourhoods& operator=(Neighbourhoods&&) = default;

  [[nodiscard]] const PointSpread& spread(int point) const { return spreads_[point]; }
  [[nodiscard]] std::span<const int> members(int point) const { return members_[point]; }

 private:
  std::vector<PointSpread> spreads_;
  std::vector<std::span<const int>> members_;
  /// What `members_` points into: one list for each task.
  std::vector<std::vector<int>> lists_;
};

}  // namespace rsmap::sensors
