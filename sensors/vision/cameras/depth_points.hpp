#pragma once

#include "points/cloud.hpp"
#include "scans/scan.hpp"
#include "vision/cameras/frames.hpp"

namespace rsmap::sensors {

/// Lens::rays() of every pixel.
cv::Mat2f pixel_rays(const Lens& lens);

/// Each pixel's point in the camera's axes; 0 where it has no depth.
cv::Mat3f depth_points(const cv::Mat1f& depth_m, const cv::Mat2f& rays);

/// The coloured points of a frame with a lens and a pose. `rays` are those of its lens.
Cloud cloud_of_frame(const CameraFrame& frame, const cv::Mat2f& rays);

/// What a laser would see from the cloud's sensor if it looked over the furniture: the farthest point at each bearing.
Scan scan_of_cloud(const Cloud& cloud);

struct DepthSurvey {
  /// A point is left out if an earlier frame has one in the same small cube.
  Cloud cloud;
  /// Of the frames that see more than floor.
  std::vector<Scan> scans;
};

/// The frames need poses, lenses and depth.
DepthSurvey survey_depth(const std::vector<CameraFrame>& frames, double cube_m);

}  // namespace rsmap::sensors
