#pragma once

#include <string_view>

#include "building.hpp"

// A building in the detail that a laser sees: doors in their frames, niches, radiators and furniture.
namespace rsmap::simulator {

/// What an echo truly came from.
struct Origin {
  /// A label of queries/walls.sql.
  std::string_view type;
  /// The straight wall that it is part of, or a shut door is in; otherwise 0.
  int wall = 0;
};

struct Upright {
  std::vector<cv::Point2f> outline;
  Origin origin;
  /// The share of beams that it stops; less than 1 for glass.
  float echo = 1;
  /// A door that is used has two solids. One is there in this share of the scans, and the other in the rest.
  float present_from = 0;
  float present_to = 1;
};

struct Viewpoint {
  cv::Point2f position;
  float yaw;
};

struct Interior {
  std::vector<Upright> solids;
  std::vector<std::vector<cv::Point2f>> floors;
  /// Where the robot takes its scans, in order.
  std::vector<Viewpoint> tour;
};

/// Up to `most` with that chance, and otherwise 0.
inline float sometimes(Random& random, float chance, float most) {
  return random.chance(chance) ? random.between(0, most) : 0;
}

/// Adds the walls between the building's cells, with their doors and windows. Sets the cells' floors and the doorways.
void build_walls(Building& building, std::vector<Upright>& solids, Random& random);

/// A wing of a random building. If `whole`, the tour leaves out no room.
Interior make_interior(bool whole, Random& random);

}  // namespace rsmap::simulator
