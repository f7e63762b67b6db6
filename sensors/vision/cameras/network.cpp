#include "vision/cameras/network.hpp"

#include <fmt/core.h>

#include <opencv2/core/utils/logger.hpp>
#include <rsmap/error.hpp>

#include "import/importer.hpp"
#include "text/text_file.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> network_files(fs::path path) {
  if (fs::is_directory(path)) {
    const std::vector<fs::path> found = files_ending(path, {".onnx", ".weights"});
    if (found.size() != 1) {
      throw Error(fmt::format("{} holds {} .onnx or .weights files: name one", path.string(), found.size()));
    }
    path = found[0];
  }
  std::vector<fs::path> files = {path};
  if (path.extension() == ".cfg" || path.extension() == ".weights") {
    files = {fs::path(path).replace_extension(".weights"), fs::path(path).replace_extension(".cfg")};
  } else if (!has_extension(path, ".onnx")) {
    throw Error(fmt::format("{} is not a network: give an .onnx file, or Darknet's .cfg or .weights", path.string()));
  }
  for (const fs::path& file : files) {
    if (!fs::is_regular_file(file)) throw Error(fmt::format("there is no file {}", file.string()));
  }
  return files;
}

cv::Size darknet_input_size(const fs::path& configuration) {
  cv::Size size;
  for (const TextLine& line : read_text_lines(configuration)) {
    const std::vector<std::string> words = line.words("=");
    if (words.size() < 2) continue;
    if (words[0] == "width" && size.width == 0) size.width = static_cast<int>(line.number(words[1]));
    if (words[0] == "height" && size.height == 0) size.height = static_cast<int>(line.number(words[1]));
  }
  return size;
}

cv::Size onnx_input_size(const cv::dnn::Net& net) {
  std::vector<cv::dnn::MatShape> inputs;
  std::vector<cv::dnn::MatShape> outputs;
  try {
    net.getLayerShapes(cv::dnn::MatShape(), 0, inputs, outputs);
  } catch (const cv::Exception&) {
    return {};
  }
  return inputs.empty() || inputs[0].size() != 4 ? cv::Size() : cv::Size(inputs[0][3], inputs[0][2]);
}

/// OpenCV prints what it also throws, and the library never prints.
class QuietOpenCv {
 public:
  QuietOpenCv() = default;
  QuietOpenCv(const QuietOpenCv&) = delete;
  QuietOpenCv& operator=(const QuietOpenCv&) = delete;
  ~QuietOpenCv() { cv::utils::logging::setLogLevel(before_); }

 private:
  cv::utils::logging::LogLevel before_ = cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
};

}  // namespace

std::vector<fs::path> files_ending(const fs::path& folder, const std::vector<std::string_view>& extensions) {
  std::vector<fs::path> found;
  for (const fs::path& file : fs::directory_iterator(folder)) {
    const auto ends_so = [&](std::string_view extension) { return has_extension(file, extension); };
    if (!file.filename().string().starts_with('.') && std::ranges::any_of(extensions, ends_so)) found.push_back(file);
  }
  std::ranges::sort(found, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return found;
}

VisionNetwork::VisionNetwork(const fs::path& path) : files_(network_files(path)) {
  const QuietOpenCv quiet;
  try {
    net_ = is_darknet() ? cv::dnn::readNetFromDarknet(files_[1].string(), files_[0].string())
                        : cv::dnn::readNetFromONNX(files_[0].string());
  } catch (const cv::Exception& error) {
    throw Error(fmt::format("OpenCV {} cannot load {}: {}", CV_VERSION, files_[0].string(), error.err));
  }
  input_size_ = is_darknet() ? darknet_input_size(files_[1]) : onnx_input_size(net_);
}

std::vector<cv::Mat> VisionNetwork::run(const cv::Mat& blob, const std::vector<std::string>& layers) {
  const QuietOpenCv quiet;
  std::vector<cv::Mat> outputs;
  try {
    net_.setInput(blob);
    net_.forward(outputs, layers.empty() ? net_.getUnconnectedOutLayersNames() : layers);
  } catch (const cv::Exception& error) {
    throw Error(fmt::format("OpenCV {} cannot run {}: {}", CV_VERSION, files_[0].string(), error.err));
  }
  // The network writes over its outputs on the next run.
  for (cv::Mat& output : outputs) output = output.clone();
  return outputs;
}

}  // namespace rsmap::sensors
