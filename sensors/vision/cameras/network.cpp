#include "vision/cameras/network.hpp"

#include <fmt/core.h>

#include <fstream>
#include <opencv2/core/utils/logger.hpp>
#include <rsmap/error.hpp>
#include <span>

#include "import/importer.hpp"
#include "logs/bytes.hpp"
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

/// OpenCV reads past the end of the file without a word, and leaves those weights to chance.
void check_darknet_length(cv::dnn::Net& net, const std::vector<fs::path>& files) {
  constexpr size_t shortest_header = 16;
  size_t bytes = shortest_header;
  for (const std::string& name : net.getLayerNames()) {
    const cv::Ptr<cv::dnn::Layer> layer = net.getLayer(net.getLayerId(name));
    if (layer->type == "Region") continue;
    for (const cv::Mat& weights : layer->blobs) bytes += weights.total() * sizeof(float);
  }
  if (fs::file_size(files[0]) >= bytes) return;
  throw Error(
      fmt::format("{} is truncated, or belongs to another network than {}", files[0].string(), files[1].string()));
}

std::uint64_t take_varint(Bytes& bytes) {
  std::uint64_t number = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const auto byte = take_number<std::uint8_t>(bytes);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) break;
  }
  return number;
}

/// The contents of the Protocol Buffers fields that these numbers lead to, through nested messages.
std::vector<std::string_view> fields_at(std::string_view message, std::span<const std::uint64_t> numbers) {
  if (numbers.empty()) return {message};
  std::vector<std::string_view> found;
  for (Bytes bytes(message); !bytes.at_end();) {
    const std::uint64_t key = take_varint(bytes);
    const std::uint64_t kind = key & 7;
    std::string_view contents = bytes.rest();
    if (kind == 0) take_varint(bytes);
    if (kind != 0) contents = bytes.take(kind == 2 ? take_varint(bytes) : kind == 1 ? 8 : 4);
    if (key >> 3 == numbers[0]) std::ranges::copy(fields_at(contents, numbers.subspan(1)), std::back_inserter(found));
  }
  return found;
}

/// OpenCV 4.6 does not keep the shape of the input, so this finds it in the file.
cv::Size onnx_input_size(const fs::path& path) {
  std::string model(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(model.data(), std::ssize(model));
  constexpr std::array<std::uint64_t, 2> graph_input = {7, 11};
  constexpr std::array<std::uint64_t, 4> tensor_axis = {2, 1, 2, 1};
  constexpr std::array<std::uint64_t, 1> fixed_length = {1};
  const std::vector<std::string_view> inputs = fields_at(model, graph_input);
  std::vector<int> shape;
  for (const std::string_view axis : fields_at(inputs.empty() ? "" : inputs[0], tensor_axis)) {
    shape.push_back(0);
    for (const std::string_view field : fields_at(axis, fixed_length)) {
      Bytes length(field);
      shape.back() = static_cast<int>(take_varint(length));
    }
  }
  return shape.size() == 4 && shape[1] <= 3 && shape[2] > 0 && shape[3] > 0 ? cv::Size(shape[3], shape[2]) : cv::Size();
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

cv::Matx34f network_pixels(const std::string& kind, std::string_view option) {
  const auto to_rgb = [](cv::Vec3f mean, cv::Vec3f deviation) {
    cv::Matx34f transform;
    for (int channel = 0; channel < 3; ++channel) {
      transform(channel, 2 - channel) = 1 / (255 * deviation[channel]);
      transform(channel, 3) = -mean[channel] / deviation[channel];
    }
    return transform;
  };
  if (kind == "unit") return to_rgb({}, cv::Vec3f::all(1));
  if (kind == "signed") return to_rgb(cv::Vec3f::all(0.5F), cv::Vec3f::all(0.5F));
  if (kind == "imagenet") return to_rgb({0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F});
  if (kind == "bytes") return to_rgb({}, cv::Vec3f::all(1.0F / 255));
  if (kind == "bgr") return cv::Matx34f::eye();
  if (kind == "caffe") return {1, 0, 0, -104, 0, 1, 0, -117, 0, 0, 1, -123};
  throw Error(fmt::format("{} must be unit, signed, imagenet, bytes, bgr or caffe, not '{:.40}'", option, kind));
}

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
    if (is_darknet()) check_darknet_length(net_, files_);
  } catch (const cv::Exception& error) {
    throw Error(fmt::format("OpenCV {} cannot load {}: {}", CV_VERSION, files_[0].string(), error.err));
  }
  input_size_ = is_darknet() ? darknet_input_size(files_[1]) : onnx_input_size(files_[0]);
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
