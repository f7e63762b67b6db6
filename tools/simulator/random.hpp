#pragma once

#include <cmath>
#include <opencv2/core.hpp>

namespace rsmap::simulator {

/// OpenCV's generator gives the same numbers everywhere, which the standard distributions do not.
class Random {
 public:
  explicit Random(std::uint64_t seed) : generator_((seed + 1) * 0x9E3779B97F4A7C15U) { generator_.next(); }

  float between(float low, float high) { return generator_.uniform(low, high); }
  /// As likely to halve as to double.
  float log_between(float low, float high) { return low * std::pow(high / low, between(0, 1)); }
  int below(size_t count) { return generator_.uniform(0, static_cast<int>(count)); }
  bool chance(float probability) { return between(0, 1) < probability; }
  float noise(float deviation) { return static_cast<float>(generator_.gaussian(deviation)); }
  cv::Point2f inside(cv::Rect2f box) { return {between(box.x, box.br().x), between(box.y, box.br().y)}; }

 private:
  cv::RNG generator_;
};

}  // namespace rsmap::simulator
