#include "vision/scenes/new_categories.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "vision/cameras/frames.hpp"
#include "vision/cameras/importers.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view none_of_them = "other";
/// A category with fewer images is filled up with altered copies.
constexpr size_t least_examples = 40;
constexpr int trees = 200;

/// What the camera might have seen a moment later, or in a mirror.
cv::Mat3b altered(const cv::Mat3b& image, cv::RNG& random) {
  const cv::Point2f size = cv::Point(image.size());
  const cv::Point2f centre(size.x * random.uniform(0.3F, 0.7F), size.y * random.uniform(0.3F, 0.7F));
  const double degrees = random.uniform(-10., 10.);
  cv::Mat3b copy;
  cv::warpAffine(image, copy, cv::getRotationMatrix2D(centre, degrees, random.uniform(0.85, 1.3)), image.size(),
                 cv::INTER_LINEAR, cv::BORDER_REFLECT);
  if (random.uniform(0, 2) == 1) cv::flip(copy, copy, 1);
  return copy * random.uniform(0.8, 1.2);
}

cv::Mat1f features_of(const std::vector<fs::path>& images, SceneClassifier& classifier) {
  cv::RNG random(1);
  cv::Mat1f features;
  for (const fs::path& path : images) {
    const cv::Mat3b image = decode_image(path, cv::IMREAD_COLOR, path);
    features.push_back(classifier.classify(image).features);
    for (size_t copies = 1; copies * images.size() < least_examples; ++copies) {
      features.push_back(classifier.classify(altered(image, random)).features);
    }
  }
  return features;
}

/// Stands in for the network's own classes, whose images are not at hand: features as strong, of other things.
cv::Mat1f shuffled(const cv::Mat1f& features, cv::RNG& random) {
  cv::Mat1f others = features.clone();
  for (int row = 0; row < others.rows; ++row) cv::randShuffle(others.row(row), 1, &random);
  return others;
}

cv::Ptr<cv::ml::RTrees> grow_forest(const std::string& category, const std::map<std::string, cv::Mat1f>& examples) {
  // The forest draws from its thread's generator.
  cv::RNG random(1);
  std::swap(random, cv::theRNG());
  const cv::Mat1f& own = examples.at(category);
  cv::Mat1f samples = shuffled(own, cv::theRNG());
  for (const auto& [name, features] : examples) {
    if (name != category) samples.push_back(features);
  }
  cv::Mat1i is_own(samples.rows, 1, 0);
  // Repeats keep the one from being outvoted by the all.
  for (int repeats = samples.rows / own.rows; repeats > 0; --repeats) samples.push_back(own);
  is_own.resize(samples.rows, 1);

  const cv::Ptr<cv::ml::RTrees> forest = cv::ml::RTrees::create();
  forest->setMaxDepth(16);
  forest->setMinSampleCount(2);
  forest->setTermCriteria({cv::TermCriteria::MAX_ITER, trees, 0});
  forest->train(samples, cv::ml::ROW_SAMPLE, is_own);
  std::swap(random, cv::theRNG());
  return forest;
}

}  // namespace

NewCategories::NewCategories(const fs::path& folder, SceneClassifier& classifier) {
  if (!fs::is_directory(folder)) throw Error(fmt::format("there is no folder {}", folder.string()));
  std::map<std::string, cv::Mat1f> examples;
  for (const fs::path& category : files_ending(folder, {"/"})) {
    const auto images = files_ending(category, {image_extensions.begin(), image_extensions.end()});
    if (images.empty()) throw Error(fmt::format("{} holds no images", category.string()));
    examples[category.filename()] = features_of(images, classifier);
    files_.insert(files_.end(), images.begin(), images.end());
    if (category.filename() != none_of_them) forests_[category.filename()] = nullptr;
  }
  if (forests_.empty()) {
    throw Error(fmt::format("{} needs a folder of images for each new category, named after it", folder.string()));
  }
  tbb::parallel_for_each(forests_, [&](auto& entry) { entry.second = grow_forest(entry.first, examples); });
}

SceneScores NewCategories::votes(const cv::Mat1f& features) const {
  SceneScores shares;
  for (const auto& [category, forest] : forests_) {
    // The first row names the classes.
    cv::Mat1i counts;
    forest->getVotes(features, counts, 0);
    // Votes hedge: some trees claim any stranger, and some doubt any new view. Squaring the odds undoes that.
    const double ayes = std::pow(counts(1, 1), 2);
    shares[category] = ayes / (ayes + std::pow(counts(1, 0), 2));
  }
  return shares;
}

}  // namespace rsmap::sensors
