#pragma once

#include <map>

#include "building.hpp"
#include "grid/occupancy_grid.hpp"

namespace rsmap::simulator {

/// A building as it truly is, on a fine raster.
struct World {
  static constexpr float pixel_m = 0.025F;
  cv::Mat1b materials;
  /// Each pixel's place, also under furniture; 0 in walls and outside.
  cv::Mat1w places;
  std::map<int, Use> uses;

  [[nodiscard]] cv::Mat1b where(Material material) const { return materials == static_cast<int>(material); }
  [[nodiscard]] cv::Size size_at(double resolution_m) const {
    return cv::Size2d(materials.size()) * (pixel_m / resolution_m);
  }
};

struct Simulation {
  World world;
  /// Covers the same ground as the world.
  sensors::OccupancyGrid grid;
};

/// A random building and a map of it. Some maps are drawn plans, and the rest come from a robot's laser.
Simulation simulate(std::uint64_t seed);

/// An occupancy grid, in the greys of ROS, built from noisy scans of part of the world.
cv::Mat1b scan(const World& world, double resolution_m, Random& random);

/// A clean plan, in whatever greys its author liked.
cv::Mat1b draw(const World& world, double resolution_m, Random& random);

}  // namespace rsmap::simulator
