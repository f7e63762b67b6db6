#include "vision/cameras/ros_images.hpp"

#include <map>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "vision/cameras/frames.hpp"

namespace rsmap::sensors {
namespace {

struct RosEncoding {
  int type;
  /// To blue, green and red.
  std::optional<cv::ColorConversionCodes> conversion;
};

const RosEncoding& encoding_called(const std::string& name) {
  // OpenCV names a Bayer pattern by its second row and column, and ROS by its first.
  static const std::map<std::string, RosEncoding> known = {{"bgr8", {CV_8UC3}},
                                                           {"8UC3", {CV_8UC3}},
                                                           {"rgb8", {CV_8UC3, cv::COLOR_RGB2BGR}},
                                                           {"bgra8", {CV_8UC4, cv::COLOR_BGRA2BGR}},
                                                           {"rgba8", {CV_8UC4, cv::COLOR_RGBA2BGR}},
                                                           {"mono8", {CV_8UC1}},
                                                           {"8UC1", {CV_8UC1}},
                                                           {"mono16", {CV_16UC1}},
                                                           {"16UC1", {CV_16UC1}},
                                                           {"32FC1", {CV_32FC1}},
                                                           {"yuv422", {CV_8UC2, cv::COLOR_YUV2BGR_UYVY}},
                                                           {"yuv422_yuy2", {CV_8UC2, cv::COLOR_YUV2BGR_YUY2}},
                                                           {"bayer_rggb8", {CV_8UC1, cv::COLOR_BayerBG2BGR}},
                                                           {"bayer_bggr8", {CV_8UC1, cv::COLOR_BayerRG2BGR}},
                                                           {"bayer_gbrg8", {CV_8UC1, cv::COLOR_BayerGR2BGR}},
                                                           {"bayer_grbg8", {CV_8UC1, cv::COLOR_BayerGB2BGR}}};
  const auto found = known.find(name);
  if (found == known.end()) throw Error(fmt::format("the image encoding '{:.20}' is not supported", name));
  return found->second;
}

std::string next_text(MessageFields& fields) {
  const std::string_view text = fields.byte_array();
  return std::string(text.substr(0, text.find('\0')));
}

std::vector<double> next_numbers(MessageFields& fields, size_t count) {
  std::vector<double> numbers(count);
  for (double& number : numbers) number = fields.number<double>();
  return numbers;
}

cv::Size next_size(MessageFields& fields) {
  const auto height = fields.number<std::int32_t>();
  return {fields.number<std::int32_t>(), height};
}

}  // namespace

Blob decode_raw_image(MessageFields& fields) {
  const cv::Size size = next_size(fields);
  const RosEncoding& encoding = encoding_called(next_text(fields));
  const bool is_big_endian = fields.number<std::uint8_t>() != 0;
  const size_t step = fields.number<std::uint32_t>();
  const std::string_view data = fields.byte_array();
  const size_t row_bytes = static_cast<size_t>(size.width) * CV_ELEM_SIZE(encoding.type);
  if (size.empty() || step < row_bytes || data.size() < step * size.height ||
      (encoding.type == CV_8UC2 && size.width % 2)) {
    throw Error(fmt::format("an image of {} x {} pixels has {} bytes", size.width, size.height, data.size()));
  }
  cv::Mat image(size, encoding.type);
  for (int row = 0; row < size.height; ++row) std::memcpy(image.ptr(row), &data[row * step], row_bytes);
  for (uchar* at = image.data; is_big_endian && at < image.dataend; at += image.elemSize1()) {
    std::reverse(at, at + image.elemSize1());
  }
  if (encoding.conversion) cv::cvtColor(image, image, *encoding.conversion);
  return encode_image(image);
}

Blob decode_compressed_image(MessageFields& fields) {
  const std::string format = next_text(fields);
  Bytes data(fields.byte_array());
  const auto rest = [&] { return Blob(data.rest().begin(), data.rest().end()); };
  if (format.find("compressedDepth") == std::string::npos) return rest();
  if (format.ends_with("rvl")) throw Error("depth in the format rvl is not supported; png is");
  data.take(sizeof(std::int32_t));
  const auto numerator = take_number<float>(data);
  const auto offset = take_number<float>(data);
  if (!format.starts_with("32FC1")) return rest();
  // Floats are stored as whole numbers that grow with their inverse.
  cv::Mat1f depth_m = decode_image(rest(), cv::IMREAD_ANYDEPTH, "a depth image");
  for (float& value : depth_m) value = value == 0 ? 0 : numerator / (value - offset);
  return encode_image(depth_m);
}

Calibration decode_camera_info(MessageFields& fields) {
  const cv::Size size = next_size(fields);
  const std::string model = next_text(fields);
  const std::vector<double> d = next_numbers(fields, fields.count(sizeof(double)));
  const std::vector<double> k = next_numbers(fields, 9);
  const std::vector<double> r = next_numbers(fields, 9);
  return Calibration::of_ros(size, model, k, d, r, next_numbers(fields, 12));
}

}  // namespace rsmap::sensors
