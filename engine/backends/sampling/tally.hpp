#pragma once

#include <span>
#include <vector>

namespace rsmap {

/// The mean of a series of arrays, and how far they scatter about it.
class Tally {
 public:
  /// `totals` is the sum of `weight` observations.
  void add(std::span<const double> totals, double weight) {
    sums_.resize(totals.size());
    squares_.resize(totals.size());
    for (size_t i = 0; i < totals.size(); ++i) {
      sums_[i] += totals[i];
      squares_[i] += totals[i] * totals[i] / weight;
    }
    weight_ += weight;
    ++count_;
  }

  [[nodiscard]] double mean(size_t i) const { return sums_[i] / weight_; }
  /// Between the arrays' own averages.
  [[nodiscard]] double variance(size_t i) const {
    const double spread = squares_[i] / weight_ - mean(i) * mean(i);
    return count_ > 1 && spread > 0 ? spread * count_ / (count_ - 1) : 0;
  }
  [[nodiscard]] double variance_of_mean(size_t i) const { return variance(i) / count_; }

 private:
  std::vector<double> sums_;
  std::vector<double> squares_;
  double weight_ = 0;
  double count_ = 0;
};

}  // namespace rsmap
