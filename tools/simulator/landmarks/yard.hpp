#pragma once

#include "points/cloud.hpp"
#include "streets/street_scene.hpp"

namespace rsmap::simulator {

/// A yard of 24 x 18 m with 20 stacks of coloured crates and drums. Stacks 2k and 2k + 1 are twins: they have the same
/// shape and the same colours, in another arrangement.
StreetScene make_yard(std::uint64_t seed);

/// Stacks stand near whole-numbered points of a lattice, so there are lanes at the halves.
cv::Point2f on_lattice(float column, float row);

struct RobotSurvey {
  /// One for each frame, in the robot's own map frame.
  std::vector<sensors::Cloud> clouds;
  /// Where that frame lies in the yard's: x, y and yaw.
  cv::Vec3d frame;
};

// Robots 0 and 1 each have a depth camera of their own height, lens, noise, exposure and white balance, and another
// sun.

/// Robot 0 drives a loop in the south-west, and robot 1 an overlapping one in the north-east. The cameras pan.
RobotSurvey drive_through(const StreetScene& yard, int robot, std::uint64_t seed);

/// Robot 0 looks at each stack from four sides. Robot 1 looks at it once, from midway between two of those.
RobotSurvey visit_stacks(const StreetScene& yard, int robot, std::uint64_t seed);

}  // namespace rsmap::simulator
