#pragma once

#include <filesystem>
#include <opencv2/core.hpp>

namespace rsmap::sensors {

struct GreyImage {
  /// The mean of the colour channels.
  cv::Mat1b grey;
  /// Empty if the file has none.
  cv::Mat1b alpha;
};

GreyImage read_image(const std::filesystem::path& path);

/// Greys below this are clearly darker than the image's unknown space.
int obstacle_limit(const cv::Mat1b& grey);

/// Tells free, occupied and unknown cells apart in an image that comes without thresholds.
cv::Mat1b classify_greys(const cv::Mat1b& grey);

}  // namespace rsmap::sensors
