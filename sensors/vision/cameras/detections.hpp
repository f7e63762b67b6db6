#pragma once

#include "import/job.hpp"
#include "vision/cameras/frames.hpp"

namespace rsmap::sensors {

/// A row of camera_detection.
struct Detection {
  std::string label;
  double score;
  cv::Rect2d box;
};

/// A list for each frame.
using FrameDetections = std::vector<std::vector<Detection>>;

/// Runs the network, as the job's options detector_* say.
FrameDetections run_detector(const std::filesystem::path& network, const std::vector<CameraFrame>& frames,
                             ImportJob& job);

/// Reads a CSV or TSV file, or a file or folder of KITTI's labels.
FrameDetections read_detections(const std::filesystem::path& path, const std::vector<CameraFrame>& frames,
                                ImportJob& job);

}  // namespace rsmap::sensors
