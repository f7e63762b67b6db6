#pragma once

#include "import/job.hpp"
#include "vision/cameras/calibration.hpp"
#include "vision/cameras/frames.hpp"
#include "vision/cameras/image_files.hpp"

namespace rsmap::sensors {

/// The frames that an import brings.
struct Footage {
  std::vector<CameraFrame> frames;
  /// The frame of the poses, if a bag names it.
  std::string fixed_frame;
  /// The height of the map's 2D laser in that frame, if a bag tells it.
  double laser_z = 0;
};

/// From the job's path or its option `images`, with what its other options and the files beside the images add.
Footage footage_of_files(ImportJob& job);

/// From the topics `image_topic` and `depth_topic` of the job's bag.
Footage footage_of_bag(ImportJob& job);

/// Gives the frames of `images` their poses, where anything tells them.
void pose_frames(std::vector<CameraFrame>& frames, const std::vector<ImageFile>& images,
                 const std::optional<Calibration>& calibration, const std::filesystem::path& folder, ImportJob& job);

/// The job's option `camera_mount`.
std::optional<cv::Affine3d> mount_option(const ImportJob& job);
/// The job's option `depth_unit`.
double depth_unit_m(const ImportJob& job, double otherwise = 0.001);

}  // namespace rsmap::sensors
