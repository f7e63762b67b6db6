#pragma once

#include "vision/cameras/calibration.hpp"
#include "vision/cameras/frames.hpp"

namespace rsmap::sensors {

/// For each pixel of the left of two rectified images, how far to the left it lies in the right one; NaN if unknown.
cv::Mat1f disparities(const cv::Mat3b& left, const cv::Mat3b& right);

/// Gives the left camera's frame its depth. Raw images are rectified, which changes its image, lens and pose too.
void add_stereo_depth(CameraFrame& frame, const ImageSource& right_image, const Calibration& left,
                      const Calibration& right);

}  // namespace rsmap::sensors
