#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace rsmap::sensors {

struct ScoredBox {
  int class_number;
  float score;
  /// In the pixels of the network's input.
  cv::Rect2d box;
};

/// What is known of a network beside its outputs.
struct OutputHints {
  cv::Size input;
  /// 0 if unknown.
  int classes = 0;
  bool is_darknet = false;
};

/// The boxes that score at least `threshold`, with their overlaps. It tells the layout from the outputs' shapes, and
/// throws for one that it does not know.
std::vector<ScoredBox> boxes_in(const std::vector<cv::Mat>& outputs, const OutputHints& hints, float threshold);

}  // namespace rsmap::sensors
