#pragma once

#include <opencv2/imgcodecs.hpp>
#include <string>

namespace rsmap::sensors {

inline std::string encode_image(const char* extension, const cv::Mat& image) {
  std::vector<uchar> bytes;
  cv::imencode(extension, image, bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace rsmap::sensors
