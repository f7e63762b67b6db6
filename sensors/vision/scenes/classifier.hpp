#pragma once

#include <optional>

#include "vision/cameras/network.hpp"

namespace rsmap::sensors {

struct ClassifierOptions {
  std::filesystem::path network;
  /// Each of these may be empty, for its default.
  std::filesystem::path labels;
  std::string pixels;
  std::string feature_layer;
  bool gives_features = false;
  /// Of the input, in pixels, if not the file's own.
  std::optional<int> side;
};

struct Classification {
  /// One for each label; they add up to 1.
  cv::Mat1f probabilities;
  /// A row. Empty unless the options ask for it.
  cv::Mat1f features;
};

/// A network that gives a score for each of its classes, as logits or probabilities.
class SceneClassifier {
 public:
  explicit SceneClassifier(const ClassifierOptions& options);

  /// Squeezes the whole image to the network's size, since a scene is not only its middle.
  Classification classify(const cv::Mat3b& image);
  /// Several classes may have the same one.
  [[nodiscard]] const std::vector<std::string>& labels() const { return labels_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  /// Runs the network once, which also shows which way round it takes an image.
  size_t count_classes();
  [[nodiscard]] cv::Mat input_for(const cv::Mat3b& image) const;

  VisionNetwork network_;
  std::vector<std::filesystem::path> files_;
  /// From blue, green and red bytes to the network's channels.
  cv::Matx34f colours_;
  cv::Size size_;
  bool channels_last_ = false;
  /// The scores, and then any features.
  std::vector<std::string> layers_;
  std::vector<std::string> labels_;
};

}  // namespace rsmap::sensors
