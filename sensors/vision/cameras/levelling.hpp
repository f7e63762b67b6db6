#pragma once

#include "vision/cameras/frames.hpp"

namespace rsmap::sensors {

/// The turn that makes z point up in the frame of the poses, judged by the floors, tables and walls in the depth
/// images. None if z does so already. The frames need poses, lenses and depth.
std::optional<cv::Matx33d> levelling_turn(const std::vector<CameraFrame>& frames);

}  // namespace rsmap::sensors
