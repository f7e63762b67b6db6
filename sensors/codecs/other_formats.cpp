#include <opencv2/imgcodecs.hpp>
#include <rsmap/error.hpp>

#include "grid/codecs.hpp"

// A map_server file may name a BMP, a JPEG, a TIFF or any other image.
namespace rsmap::sensors {
namespace {

cv::Mat decode_with_opencv(std::span<const uchar> bytes) {
  try {
    return cv::imdecode({bytes.data(), static_cast<int>(bytes.size())}, cv::IMREAD_UNCHANGED);
  } catch (const cv::Exception& error) {
    throw Error(error.err);
  }
}

[[maybe_unused]] const auto registered = decode_other_format = decode_with_opencv;

}  // namespace
}  // namespace rsmap::sensors
