#include "scans/beam_tally.hpp"

#include <fmt/core.h>

#include <rsmap/error.hpp>

namespace rsmap::sensors {
namespace {

constexpr double cell_limit = 1e8;
/// Low, because beams that graze a wall pass through its cells.
constexpr float wall_share = 0.15F;

/// The lowest and highest corners of all echoes and of the poses that they were seen from.
std::pair<cv::Point2d, cv::Point2d> extent(const std::vector<Scan>& scans) {
  cv::Point2d low(HUGE_VAL, HUGE_VAL);
  cv::Point2d high = -low;
  for (const Scan& scan : scans) {
    for (int beam = 0; beam < scan.beams(); ++beam) {
      if (!scan.has_echo(beam)) continue;
      for (const cv::Point2d& point : {scan.position, scan.echo(beam)}) {
        low = {std::min(low.x, point.x), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x), std::max(high.y, point.y)};
      }
    }
  }
  if (low.x > high.x) throw Error(fmt::format("no scan has an echo within its range and {} m", laser_reach_m));
  return {low, high};
}

}  // namespace

void BeamTally::add(cv::Point2f from, cv::Point2f along, float range, bool hit) {
  const cv::Rect image({}, hits_.size());
  for (int step = 0; step < range - 1; ++step) {
    const cv::Point cell = from + step * along;
    if (!image.contains(cell)) return;
    ++passes_(cell);
  }
  const cv::Point end = from + range * along;
  if (hit && image.contains(end)) ++hits_(end);
}

cv::Mat1b BeamTally::cells(float occupied_share, int passes_needed) const {
  cv::Mat1b cells(hits_.size(), unknown_cell);
  cells.setTo(free_cell, passes_ >= passes_needed);
  cells.setTo(occupied_cell, hits_ > (hits_ + passes_) * occupied_share);
  return cells;
}

OccupancyGrid grid_of_scans(const std::vector<Scan>& scans, double resolution_m) {
  constexpr double margin = 10;
  const auto [low, high] = extent(scans);
  const cv::Point2d corner(std::floor(low.x / resolution_m) - margin, std::floor(low.y / resolution_m) - margin);
  const cv::Point2d size = high / resolution_m - corner + cv::Point2d(margin, margin);
  if (!(size.x * size.y <= cell_limit && size.x >= margin && size.y >= margin)) {
    throw Error(
        fmt::format("the scans span {:.6g} by {:.6g} m, which is over 100 million cells of {} m: "
                    "look for a stray pose, or give a coarser resolution",
                    high.x - low.x, high.y - low.y, resolution_m));
  }
  OccupancyGrid grid{cv::Mat1b(cvCeil(size.y), cvCeil(size.x)), resolution_m, corner * resolution_m};
  BeamTally tally(grid.cells.size());
  for (const Scan& scan : scans) {
    const cv::Point2f from = grid.to_pixel(scan.position);
    for (int beam = 0; beam < scan.beams(); ++beam) {
      if (!scan.has_echo(beam)) continue;
      const cv::Point2f along = scan.direction(beam);
      tally.add(from, {along.x, -along.y}, static_cast<float>(scan.ranges_m[beam] / resolution_m), true);
    }
  }
  grid.cells = tally.cells(wall_share, 1);
  return grid;
}

}  // namespace rsmap::sensors
