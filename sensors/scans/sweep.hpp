#pragma once

#include "scans/fitting.hpp"
#include "scans/scan.hpp"

namespace rsmap::sensors {

/// Consecutive beams of one scan.
struct Stretch {
  const Scan* scan;
  int first;
  int last;

  template <class Visit>
  void for_each_echo(const Visit& visit) const {
    for (int beam = first; beam <= last; ++beam) {
      if (scan->has_echo(beam)) visit(scan->echo(beam));
    }
  }
};

/// One side of something straight, as one or more scans saw it.
struct Surface {
  Scatter echoes;
  /// The unit normal, on the side that it was seen from.
  cv::Point2d facing;
  /// The right and left ends, for someone who faces it.
  cv::Point2d right;
  cv::Point2d left;
  std::vector<Stretch> stretches;

  /// The unit vector from right to left.
  [[nodiscard]] cv::Point2d along() const { return -turned_left(facing); }
  [[nodiscard]] double length_m() const { return cv::norm(left - right); }
  [[nodiscard]] double station(cv::Point2d point) const { return along().dot(point - echoes.mean()); }
  /// How far the point lies in front.
  [[nodiscard]] double offset(cv::Point2d point) const { return facing.dot(point - echoes.mean()); }

  /// Fits the line to the echoes again, and makes it just as long as the points need.
  void refit(std::span<const cv::Point2d> points);
};

/// The near side of something round, in one scan.
struct Arc {
  CircleFit circle;
  Stretch stretch;
};

struct Sightings {
  std::vector<Surface> surfaces;
  std::vector<Arc> arcs;
};

/// Cuts each scan, by itself, into straight and round stretches. The result points into `scans`.
Sightings cut_scans(const std::vector<Scan>& scans);

/// Joins the sightings that lie on one line, within a door's recess, and face the same way.
std::vector<Surface> merge_surfaces(std::vector<Surface> sightings);

}  // namespace rsmap::sensors
