#include "scans/grid_probe.hpp"

namespace rsmap::sensors {
namespace {

constexpr double step_m = 0.025;

}  // namespace

GridProbe::GridProbe(const OccupancyGrid& grid, cv::Mat1i regions)
    : grid_(grid),
      regions_(std::move(regions)),
      along_rows_(OccupancyGrid::rotated({1 / grid.resolution_m, 0}, grid.origin_yaw)) {}

template <class T>
T GridProbe::at(const cv::Mat_<T>& image, cv::Point2d position, T outside) const {
  const cv::Point2d offset = position - grid_.origin_m;
  const cv::Point cell(cvFloor(along_rows_.dot(offset)), image.rows - 1 - cvFloor(along_rows_.cross(offset)));
  return cv::Rect({}, image.size()).contains(cell) ? image(cell) : outside;
}

bool GridProbe::is_free(cv::Point2d position) const { return at(grid_.cells, position, unknown_cell) == free_cell; }

std::optional<int> GridProbe::region_near(cv::Point2d position) const {
  for (int ring = 0; ring <= 7; ++ring) {
    for (int eighth = 0; eighth < 8; ++eighth) {
      const cv::Point2d step = OccupancyGrid::rotated({0.1 * ring, 0}, eighth * CV_PI / 4);
      if (const int region = at(regions_, position + step, 0); region != 0) return region;
    }
  }
  return {};
}

std::optional<int> GridProbe::region_ahead(cv::Point2d from, cv::Point2d direction) const {
  for (int step = 2; step <= 16; ++step) {
    if (const int region = at(regions_, from + direction * (0.05 * step), 0); region != 0) return region;
  }
  return {};
}

std::optional<int> GridProbe::region_faced(const Surface& surface) const {
  for (const double share : {0.5, 0.35, 0.65, 0.2, 0.8}) {
    const cv::Point2d spot = surface.right + (surface.left - surface.right) * share;
    if (const std::optional<int> region = region_ahead(spot, surface.facing)) return region;
  }
  return {};
}

double GridProbe::run_m(cv::Point2d from, cv::Point2d direction, bool free, double least_m, double most_m) const {
  double distance_m = least_m;
  while (distance_m < most_m && is_free(from + direction * distance_m) == free) {
    distance_m += step_m;
  }
  return std::min(distance_m, most_m);
}

double GridProbe::rise_m(cv::Point2d spot, cv::Point2d facing) const {
  return run_m(spot, facing, false, 0, 1) - run_m(spot, -facing, true, 0, 1);
}

double GridProbe::open_m(cv::Point2d from, cv::Point2d to, cv::Point2d side) const {
  const int steps = static_cast<int>(cv::norm(to - from) / 0.1);
  int open = 0;
  for (int step = 0; step < steps; ++step) {
    const cv::Point2d spot = from + (to - from) * (step + 0.5) / steps;
    open += is_free(spot) && is_free(spot + side * 0.07) && is_free(spot + side * 0.14);
  }
  return 0.1 * open;
}

}  // namespace rsmap::sensors
