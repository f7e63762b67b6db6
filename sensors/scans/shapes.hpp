#pragma once

#include "scans/cell_map.hpp"
#include "scans/sweep.hpp"
#include "scans/witnesses.hpp"

// The lines, circles and points that many scans agree on. schema/scans.sql explains what is measured.
namespace rsmap::sensors {

/// The echoes behind a shape.
struct Support {
  int echoes = 0;
  int scans = 0;
  double total_range_m = 0;
  const Scan* latest = nullptr;
  Looks looks;

  /// A scan's echoes must come together.
  void add(const Scan& scan, cv::Point2d echo) {
    ++echoes;
    scans += latest != &scan;
    latest = &scan;
    total_range_m += cv::norm(echo - scan.position);
  }
};

struct LineShape {
  Surface surface;
  Support support;
};

struct CircleShape {
  CircleFit circle;
  Support support;
  /// The share of the way round that was seen.
  double outline = 0;
};

struct PointShape {
  Scatter echoes;
  Support support;
};

struct Shapes {
  std::vector<LineShape> lines;
  std::vector<CircleShape> circles;
  std::vector<PointShape> points;
};

Shapes find_shapes(const std::vector<Scan>& scans);

/// A bit for each sixteenth of a turn.
inline std::uint16_t side_of(cv::Point2d direction) {
  return 1U << (std::lround(std::atan2(direction.y, direction.x) * 8 / CV_PI) & 15);
}

/// The ground that shapes already account for, so that nothing is told twice. A wall's two sides are two things.
class Claims {
 public:
  void add_line(const Surface& surface);
  void add_disc(cv::Point2d centre, double radius_m);

  [[nodiscard]] bool holds(cv::Point2d point) const { return sides_.find(point); }
  [[nodiscard]] bool holds(cv::Point2d point, cv::Point2d facing) const;

 private:
  CellMap<std::uint16_t> sides_{0.05};
};

/// Divides each surface where it steps, bends, breaks off or starts to be seen through.
std::vector<LineShape> find_lines(std::vector<Surface> surfaces, const std::vector<Scan>& scans, Claims& claims);

/// Keeps the circles that stand firm, and those that came and went. Only the first claim their ground.
std::vector<CircleShape> find_circles(const std::vector<Arc>& arcs, const std::vector<Scan>& scans, Claims& claims);

}  // namespace rsmap::sensors
