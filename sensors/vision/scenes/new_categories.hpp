#pragma once

#include <opencv2/ml.hpp>

#include "vision/scenes/classifier.hpp"
#include "vision/scenes/scene_frame.hpp"

namespace rsmap::sensors {

/// Categories that a network was not trained on: a random forest for each, which tells its features from all others.
class NewCategories {
 public:
  NewCategories() = default;
  /// Learns one from each folder of images in `folder`. A folder called "other" shows what is none of them.
  NewCategories(const std::filesystem::path& folder, SceneClassifier& classifier);

  /// Each forest's probability of its own category. They need not add up to 1.
  [[nodiscard]] SceneScores votes(const cv::Mat1f& features) const;
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

 private:
  std::map<std::string, cv::Ptr<cv::ml::RTrees>> forests_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace rsmap::sensors
