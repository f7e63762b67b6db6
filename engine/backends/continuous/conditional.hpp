#pragma once

#include "backends/continuous/draws.hpp"
#include "backends/continuous/terms.hpp"
#include "support/log_math.hpp"

namespace rsmap::continuous {

/// The mean and variance of each of a group's reals.
struct Moments {
  std::vector<double> mean;
  std::vector<double> variance;
};

/// The moments of a mixture, added up one part at a time.
class MixtureMoments {
 public:
  explicit MixtureMoments(size_t size) : sums_{std::vector<double>(size), std::vector<double>(size)} {}

  void add(const Moments& part, double share) {
    if (!(share > 0)) return;
    total_ += share;
    for (size_t i = 0; i < part.mean.size(); ++i) {
      const double gap = part.mean[i] - sums_.mean[i];
      sums_.mean[i] += gap * (share / total_);
      sums_.variance[i] += share * (part.variance[i] + gap * (part.mean[i] - sums_.mean[i]));
    }
  }
  [[nodiscard]] Moments result() const {
    Moments moments = sums_;
    for (double& variance : moments.variance) variance /= total_;
    return moments;
  }

 private:
  Moments sums_;
  double total_ = 0;
};

struct Fit {
  /// log Z or the best score, as the reduction says; `impossible` if the labels are.
  double log_value = impossible;
  /// The best point found.
  Point mode;
  Outcome outcome;
};

/// A group's reals, given a label for each of its discrete variables. Use one for each thread.
class Conditional {
 public:
  Conditional() = default;
  Conditional(const Conditional&) = delete;
  Conditional& operator=(const Conditional&) = delete;
  virtual ~Conditional() = default;

  virtual Fit fit(std::span<const int> labels, Reduction reduction) = 0;
  /// The rest describe the last fit, which must be a possible one, of Reduction::sum.
  virtual Moments moments() = 0;
  virtual Point draw(Draws& draws) = 0;
  /// Adds `share` times the expected derivative of the score by each learned weight.
  virtual void add_features(double share, std::span<double> totals) = 0;
};

}  // namespace rsmap::continuous
