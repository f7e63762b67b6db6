#pragma once

#include <cmath>
#include <cstdint>
#include <opencv2/core/types.hpp>
#include <unordered_map>

namespace rsmap::sensors {

/// A value for each square of an unbounded grid.
template <class T>
class CellMap {
 public:
  explicit CellMap(double cell_m) : cell_m_(cell_m) {}

  T& operator[](cv::Point2d point) { return cells_[key(index(point.x), index(point.y))]; }

  /// Null for a cell that was never touched.
  [[nodiscard]] const T* find(cv::Point2d point) const { return find(index(point.x), index(point.y)); }

  /// Visits the touched cells that reach within `reach_m` of the point, both in x and in y.
  template <class Visit>
  void around(cv::Point2d point, double reach_m, const Visit& visit) const {
    for (std::int64_t x = index(point.x - reach_m); x <= index(point.x + reach_m); ++x) {
      for (std::int64_t y = index(point.y - reach_m); y <= index(point.y + reach_m); ++y) {
        if (const T* value = find(x, y)) visit(*value);
      }
    }
  }

 private:
  [[nodiscard]] std::int64_t index(double coordinate_m) const { return std::floor(coordinate_m / cell_m_); }
  static std::uint64_t key(std::uint64_t x, std::uint64_t y) { return (x << 32) + y; }

  [[nodiscard]] const T* find(std::int64_t x, std::int64_t y) const {
    const auto cell = cells_.find(key(x, y));
    return cell == cells_.end() ? nullptr : &cell->second;
  }

  double cell_m_;
  std::unordered_map<std::uint64_t, T> cells_;
};

}  // namespace rsmap::sensors
