#pragma once

#include <filesystem>
#include <opencv2/core/affine.hpp>
#include <optional>

#include "vision/cameras/lens.hpp"

namespace rsmap::sensors {

/// What a calibration file says of one camera.
struct Calibration {
  /// Its size is empty if the file does not give it.
  Lens lens;
  /// As in ROS's CameraInfo: the turn that rectifies its images, and the projection into the rectified ones.
  cv::Matx33d rectification = cv::Matx33d::eye();
  cv::Matx34d projection;
  /// The camera's pose in the laser's frame, where the file gives that.
  std::optional<cv::Affine3d> mount;
  /// The same for KITTI's camera 0, whose poses its pose files hold.
  std::optional<cv::Affine3d> reference_mount;
  std::vector<std::filesystem::path> files;

  /// From the arrays K, D, R and P of CameraInfo. The last three may be empty.
  static Calibration of_ros(cv::Size size, const std::string& model, const std::vector<double>& k,
                            std::vector<double> d, const std::vector<double>& r, const std::vector<double>& p);
  /// The lens of its rectified images.
  [[nodiscard]] Lens rectified_lens() const;
};

/// Reads a file of KITTI (object, odometry, tracking or raw), ROS (YAML or INI) or Middlebury, or a bare matrix.
/// `camera` is the number of one in a file that has several; the default is the left colour camera.
Calibration read_calibration(const std::filesystem::path& path, std::optional<int> camera = {});

/// The right camera of the pair whose left one read_calibration() gives.
Calibration read_right_calibration(const std::filesystem::path& path, std::optional<int> left_camera = {});

}  // namespace rsmap::sensors
