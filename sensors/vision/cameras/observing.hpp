#pragma once

#include "vision/cameras/detections.hpp"

namespace rsmap::sensors {

struct ObservingOptions {
  /// The height of the map's 2D laser, in the frame of the cameras' poses.
  double laser_z = 0;
  /// Whether the frames' appearance is yet to be stored.
  bool are_new = true;
};

/// Ties stored frames to the map's primitives. It stores how those look, and the detections with what they cover and
/// where they are. `detections` has a list for each frame.
void observe_map(Database& database, std::int64_t map_id, const std::vector<CameraFrame>& frames,
                 const FrameDetections& detections, const ObservingOptions& options = {});

}  // namespace rsmap::sensors
