#include "vision/scenes/classifier.hpp"

#include <fmt/format.h>

#include <opencv2/imgproc.hpp>
#include <regex>
#include <rsmap/error.hpp>

#include "text/text_file.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

constexpr int usual_side = 224;

/// Also reads Places365's "/a/airfield 0", and ImageNet's "n01440764 tench, Tinca tinca".
std::vector<std::string> read_labels(const fs::path& path) {
  const std::regex known_list(R"(/[a-z]/(\S+)(?: +\d+)?|n\d{8} +([^,]+).*)");
  std::vector<std::string> labels;
  for (const TextLine& line : read_text_lines(path)) {
    std::smatch parts;
    const bool is_known = line.text.size() < 1000 && std::regex_match(line.text, parts, known_list);
    labels.push_back(is_known ? parts.format("$1$2") : line.text);
  }
  return labels;
}

/// The layer that feeds the last one to weigh its inputs against each other.
std::string last_but_one(cv::dnn::Net& net) {
  const std::vector<std::string> names = net.getLayerNames();
  for (auto name = names.rbegin(); name != names.rend(); ++name) {
    const int id = net.getLayerId(*name);
    if (const std::string type = net.getLayer(id)->type; type != "InnerProduct" && type != "Convolution") continue;
    std::string input = net.getLayerInputs(id).at(0)->name;
    if (std::ranges::count(names, input) > 0) return input;
  }
  throw Error("the network has no hidden layer that is known to hold features: name one with scene_layer");
}

std::string feature_layer(cv::dnn::Net& net, const std::string& choice) {
  if (choice.empty()) return last_but_one(net);
  if (net.getLayerId(choice) > 0) return choice;
  const std::vector<std::string> names = net.getLayerNames();
  const auto last_few = names.end() - std::min<std::ptrdiff_t>(8, std::ssize(names));
  throw Error(
      fmt::format("the network has no layer {}; its last are {}", choice, fmt::join(last_few, names.end(), ", ")));
}

cv::Mat1f as_row(const cv::Mat& output) { return output.reshape(1, std::vector{1, static_cast<int>(output.total())}); }

/// A picture of features is averaged over its positions.
cv::Mat1f pooled(const cv::Mat& output) {
  if (output.dims != 4) return as_row(output);
  cv::Mat1f means;
  cv::reduce(as_row(output).reshape(1, output.size[1]), means, 1, cv::REDUCE_AVG);
  return means.t();
}

cv::Mat1f as_probabilities(cv::Mat1f scores) {
  double least = 0;
  double most = 0;
  cv::minMaxLoc(scores, &least, &most);
  if (least < 0 || std::abs(cv::sum(scores)[0] - 1) > 1e-3) cv::exp(scores - most, scores);
  return scores / cv::sum(scores)[0];
}

}  // namespace

SceneClassifier::SceneClassifier(const ClassifierOptions& options)
    : network_(options.network),
      files_(network_.files()),
      colours_(network_pixels(options.pixels.empty() ? "imagenet" : options.pixels, "scene_pixels")),
      size_(network_.input_size()) {
  if (options.side || size_.empty()) size_.width = size_.height = options.side.value_or(usual_side);
  layers_ = {network_.net().getUnconnectedOutLayersNames().at(0)};
  if (options.gives_features) layers_.push_back(feature_layer(network_.net(), options.feature_layer));

  const size_t classes = count_classes();
  const fs::path list = options.labels.empty() ? fs::path(files_[0]).replace_extension(".txt") : options.labels;
  if (options.labels.empty() && !fs::exists(list)) {
    for (size_t number = 0; number < classes; ++number) labels_.push_back(fmt::format("class_{}", number));
    return;
  }
  labels_ = read_labels(list);
  files_.push_back(list);
  if (labels_.size() != classes) {
    throw Error(fmt::format("{} lists {} classes, but {} gives {} scores", list.string(), labels_.size(),
                            files_[0].string(), classes));
  }
}

size_t SceneClassifier::count_classes() {
  std::string complaint;
  // Networks from TensorFlow have the channels last.
  for (const bool last : {false, true}) {
    channels_last_ = last;
    try {
      return classify(cv::Mat3b(1, 1, cv::Vec3b())).probabilities.total();
    } catch (const Error& error) {
      if (!last) complaint = error.what();
    }
  }
  throw Error(fmt::format("{}; if it takes another size than {} pixels, give scene_size", complaint, size_.width));
}

cv::Mat SceneClassifier::input_for(const cv::Mat3b& image) const {
  cv::Mat input;
  cv::resize(image, input, size_, 0, 0, image.cols > size_.width ? cv::INTER_AREA : cv::INTER_LINEAR);
  input.convertTo(input, CV_32F);
  cv::transform(input, input, colours_);
  return channels_last_ ? input.reshape(1, std::vector{1, size_.height, size_.width, 3})
                        : cv::dnn::blobFromImage(input);
}

Classification SceneClassifier::classify(const cv::Mat3b& image) {
  const std::vector<cv::Mat> outputs = network_.run(input_for(image), layers_);
  const auto is_finite = [](const cv::Mat& output) { return cv::checkRange(output); };
  if (!std::ranges::all_of(outputs, is_finite)) {
    throw Error(fmt::format("{} gives numbers that are not finite", files_[0].string()));
  }
  return {as_probabilities(as_row(outputs[0])), outputs.size() > 1 ? pooled(outputs[1]) : cv::Mat1f()};
}

}  // namespace rsmap::sensors
