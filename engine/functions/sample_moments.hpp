#pragma once

namespace rsmap {

struct SampleMoments {
  double count = 0;
  double mean = 0;
  /// The sum of squared differences from the mean.
  double spread = 0;
};

/// Chan's update, which never subtracts two large sums.
inline SampleMoments merge(const SampleMoments& a, const SampleMoments& b) {
  if (a.count == 0 || b.count == 0) return a.count == 0 ? b : a;
  const double count = a.count + b.count;
  const double gap = b.mean - a.mean;
  return {count, a.mean + gap * (b.count / count), a.spread + b.spread + gap * gap * (a.count * b.count / count)};
}

}  // namespace rsmap
