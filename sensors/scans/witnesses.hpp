#pragma once

#include "scans/scan.hpp"

namespace rsmap::sensors {

/// How many scans found something at a spot, and how many saw past it. One whose view was blocked is neither.
struct Looks {
  int stopped = 0;
  int through = 0;
  /// Of a surface: how densely the beams that it stopped fell on it, all scans together.
  double echoes_per_m = 0;

  void add(const Looks& other) {
    stopped += other.stopped;
    through += other.through;
    echoes_per_m += other.echoes_per_m;
  }
  [[nodiscard]] int count() const { return stopped + through; }
  [[nodiscard]] double through_share() const { return static_cast<double>(through) / std::max(1, count()); }
};

/// The scans that were taken near something, or an even sample of them if they are many.
class Witnesses {
 public:
  Witnesses(const std::vector<Scan>& scans, cv::Point2d centre, double radius_m);

  /// Of a spot on a flat surface, from its front.
  [[nodiscard]] Looks at_surface(cv::Point2d spot, cv::Point2d facing) const;
  /// Of a disc, from any side.
  [[nodiscard]] Looks at_disc(cv::Point2d centre, double radius_m) const;

 private:
  std::vector<const Scan*> scans_;
  /// How many scans each stands for.
  double weight_ = 1;
};

}  // namespace rsmap::sensors
