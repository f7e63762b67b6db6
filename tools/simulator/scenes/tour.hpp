#pragma once

#include "world.hpp"

namespace rsmap::simulator {

struct TourFrame {
  /// In pixels of the world.
  cv::Point2f pixel;
  /// In the map's frame.
  float yaw;
  int place;
};

/// One unbroken walk, at a steady speed, to a few spots in each mapped place that it can reach.
std::vector<TourFrame> tour_of(const Simulation& simulation, int frames_per_place, Random& random);

}  // namespace rsmap::simulator
