#pragma once

#include <span>

#include "scans/scan.hpp"

namespace rsmap::sensors {

struct LaserPose {
  cv::Point2d position;
  double yaw = 0;

  /// From the laser's frame to the map's.
  [[nodiscard]] cv::Point2d operator()(cv::Point2d point) const;
  [[nodiscard]] LaserPose operator*(const LaserPose& inner) const { return {(*this)(inner.position), yaw + inner.yaw}; }
  [[nodiscard]] LaserPose inverse() const { return {LaserPose{{}, -yaw}(-position), -yaw}; }
};

/// What became of some echoes in other scans. One whose spot was hidden or out of sight is neither gone nor stayed.
struct Fates {
  int echoes = 0;
  int gone = 0;
  int stayed = 0;
  /// Those of the gone whose beams came back from nothing, which a dark thing's may do too.
  int lost = 0;

  [[nodiscard]] double share(int count) const { return static_cast<double>(count) / std::max(1, echoes); }
};

/// A scan in the laser's own frame, to compare other scans with. The scan must outlive it.
class LaserView {
 public:
  explicit LaserView(const Scan& scan);

  [[nodiscard]] const Scan& scan() const { return *scan_; }
  [[nodiscard]] cv::Point2d echo(int beam) const { return echoes_[beam]; }
  /// The beam that passes nearest to the point; it is past the last one if the point is out of sight.
  [[nodiscard]] int beam_toward(cv::Point2d point) const;
  /// Adds the fates, in this scan, of points that `from` saw.
  void follow(const LaserView& from, std::span<const cv::Point2d> points, Fates& fates) const;

  /// At first the scan's own.
  LaserPose pose;

 private:
  const Scan* scan_;
  std::vector<cv::Point2d> echoes_;
};

/// Moves each view so that it agrees with the one before. What then shifts has moved against its surroundings, however
/// poor the poses were. Over many scans the poses drift.
void steady(std::span<LaserView> views);

}  // namespace rsmap::sensors
