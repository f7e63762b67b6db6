#pragma once

#include <vector>

#include "random.hpp"
#include "scans/scan.hpp"

// Worlds seen from above, in which things move and a laser looks on.
namespace rsmap::simulator {

inline cv::Point2d heading_of(double yaw) { return {std::cos(yaw), std::sin(yaw)}; }

/// Outlines at one moment. Each has an owner, a number that the caller chooses.
class FlatWorld {
 public:
  void add_disc(cv::Point2d centre, double radius_m, int owner) { discs_.push_back({centre, radius_m, owner}); }
  void add_edge(cv::Point2d from, cv::Point2d to, int owner) { edges_.push_back({from, to, owner}); }
  void add_box(cv::Point2d centre, double yaw, cv::Size2d size_m, int owner);
  void add(const FlatWorld& other, cv::Point2d shift);

  /// Fills the ranges of a scan that has its pose, angles and number of beams. Returns each beam's owner, or -1.
  std::vector<int> cast(sensors::Scan& scan, double reach_m) const;

 private:
  struct Disc {
    cv::Point2d centre;
    double radius_m;
    int owner;
  };
  struct Edge {
    cv::Point2d from;
    cv::Point2d to;
    int owner;
  };
  std::vector<Disc> discs_;
  std::vector<Edge> edges_;
};

/// Something that heads for one goal after another, and at times stops.
struct Traveller {
  cv::Point2d position;
  cv::Point2d velocity;
  cv::Point2d goal;
  double cruise_speed = 0;
  /// Seconds that it takes to reach the velocity that it wants.
  double lag_s = 0.6;
  double stops_per_s = 0.05;
  double waits_s = 0;
  double yaw = 0;

  void set_out(cv::Point2d from, cv::Point2d to, double speed);
  /// `push` is an acceleration, by which it gives way. Goals are drawn from `area`, unless that is empty.
  void advance(double seconds, cv::Point2d push, cv::Rect2f area, Random& random);
  [[nodiscard]] double speed() const { return cv::norm(velocity); }
};

/// How someone at `own` shies away from someone at `other`.
cv::Point2d shyness(cv::Point2d own, cv::Point2d other);

}  // namespace rsmap::simulator
