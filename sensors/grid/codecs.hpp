#pragma once

#include <opencv2/core.hpp>
#include <span>
#include <string>

// OpenCV's own codecs bring 140 libraries with them, which take longer to load than a small map takes to make.
namespace rsmap::sensors {

/// Grey, BGR or BGRA, at the file's own depth. The error says what is wrong, and leaves the name to the caller.
/// PNG and binary PGM are read here; any other format loads the codecs module.
cv::Mat decode_image_file(std::span<const uchar> bytes);
cv::Mat decode_png(std::span<const uchar> bytes);

/// Takes grey, BGR or BGRA, of 8 or 16 bits.
std::string encode_png(const cv::Mat& image);
std::string encode_pgm(const cv::Mat1b& image);

/// Set by the codecs module as it loads. It returns an empty image if it cannot read the bytes.
extern cv::Mat (*decode_other_format)(std::span<const uchar> bytes);

}  // namespace rsmap::sensors
