#pragma once

#include <map>

#include "grid/read.hpp"
#include "logs/messages.hpp"

namespace rsmap::sensors {

/// All that a bag says of where its frames were, by topic.
struct BagPoses {
  std::map<std::string, std::vector<StampedPose>> transforms;
  std::map<std::string, std::vector<StampedPose>> odometry;
};

/// Moves a topic's scans into `frame`, which it chooses if that is empty, and drops those without a level pose.
void place_scans(std::vector<Scan>& scans, const std::string& topic, const BagPoses& poses, std::string& frame,
                 const Warn& warn);

}  // namespace rsmap::sensors
