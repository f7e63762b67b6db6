#pragma once

#include <string_view>

#include "flat_world.hpp"

namespace rsmap::simulator {

/// Anything in a crossing, moving or not.
struct RoadUser : Traveller {
  std::string_view type;
  cv::Size2d size_m;
  double height_m = 0;
  /// A histogram of its colours.
  std::vector<double> look;
};

/// A square where people's ways cross, or a junction with cars and cyclists too.
class Traffic {
 public:
  explicit Traffic(Random& random);

  void advance(double seconds, Random& random);
  /// Each outline's owner is its index in `things`.
  [[nodiscard]] FlatWorld outlines() const;

  std::vector<RoadUser> things;
  /// What carries the sensor.
  Traveller carrier;
  double reach_m = 0;

 private:
  RoadUser& add(std::string_view type, cv::Size2d size_m, double height_m, Random& random);
  void add_people(int count, Random& random);
  void add_road(double yaw, Random& random);

  cv::Rect2f square_;
};

}  // namespace rsmap::simulator
