#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/types.hpp>

#include "points/segments/groups.hpp"

namespace rsmap::sensors {

using Points3f = std::vector<cv::Point3f>;

/// Points sorted into cubes. Only those that hold a point take memory. There may be 2^20 along each axis.
class PointGrid {
 public:
  /// Positions in `cells().members`.
  struct Run {
    int begin = 0;
    int end = 0;
  };

  /// The points must outlive it.
  PointGrid(const Points3f& points, float cell_m);

  [[nodiscard]] const IndexGroups& cells() const { return cells_; }
  /// The mean of each cell's points.
  [[nodiscard]] Points3f centres() const;

  /// The points of the 27 cells round a position.
  [[nodiscard]] std::array<Run, 9> runs_near(const cv::Point3f& position) const;

  /// Calls `visit(point, squared distance)` for each point within a cell's width of the position.
  template <class Visit>
  void visit_near(const cv::Point3f& position, Visit visit) const {
    for (const Run& run : runs_near(position)) {
      for (int at = run.begin; at < run.end; ++at) {
        const cv::Point3f offset = points_[cells_.members[at]] - position;
        if (const float square = offset.dot(offset); square <= cell_m_ * cell_m_) visit(cells_.members[at], square);
      }
    }
  }

 private:
  [[nodiscard]] cv::Point3i cell_at(const cv::Point3f& position) const;
  [[nodiscard]] std::int64_t key_of(const cv::Point3i& cell) const;

  const Points3f& points_;
  float cell_m_;
  cv::Point3f corner_;
  cv::Point3i size_;
  std::vector<std::int64_t> keys_;
  IndexGroups cells_;
};

}  // namespace rsmap::sensors
