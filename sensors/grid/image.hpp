#pragma once

#include <filesystem>
#include <opencv2/core.hpp>
#include <span>

namespace rsmap::sensors {

struct GreyImage {
  /// The mean of the colour channels.
  cv::Mat1b grey;
  /// Empty if the file has none.
  cv::Mat1b alpha;
};

GreyImage read_image(const std::filesystem::path& path);

/// The cells in `grid.png`. Empty if that is damaged.
cv::Mat1b decode_cells(std::span<const uchar> png);

/// Greys below this are clearly darker than the image's unknown space.
int obstacle_limit(const cv::Mat1b& grey);

/// Tells free, occupied and unknown cells apart in an image that comes without thresholds.
cv::Mat1b classify_greys(const cv::Mat1b& grey);

}  // namespace rsmap::sensors
