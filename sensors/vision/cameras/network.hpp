#pragma once

#include <filesystem>
#include <opencv2/dnn.hpp>

namespace rsmap::sensors {

/// A neural network that the user names, run by OpenCV. Its errors name the file. One thread at a time may use it.
class VisionNetwork {
 public:
  /// Takes an .onnx file, either of Darknet's .cfg and .weights, or a folder that holds one network.
  explicit VisionNetwork(const std::filesystem::path& path);

  /// The .onnx or .weights file first.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }
  [[nodiscard]] bool is_darknet() const { return files_[0].extension() == ".weights"; }
  /// Empty if the file leaves it open.
  [[nodiscard]] cv::Size input_size() const { return input_size_; }

  /// `blob` is as cv::dnn::blobFromImage makes it. Gives what the named layers put out, or else every output.
  std::vector<cv::Mat> run(const cv::Mat& blob, const std::vector<std::string>& layers = {});
  /// For OpenCV's own API.
  cv::dnn::Net& net() { return net_; }

 private:
  std::vector<std::filesystem::path> files_;
  cv::dnn::Net net_;
  cv::Size input_size_;
};

/// For cv::transform: turns blue, green and red bytes into what a network takes. `kind` is the value of `option`:
/// unit, signed, imagenet or bytes for red, green and blue, and bgr or caffe for the other order.
cv::Matx34f network_pixels(const std::string& kind, std::string_view option);

/// The files in a folder that end so, in order.
std::vector<std::filesystem::path> files_ending(const std::filesystem::path& folder,
                                                const std::vector<std::string_view>& extensions);

}  // namespace rsmap::sensors
