#pragma once

#include <algorithm>
#include <span>
#include <vector>

namespace rsmap::boosting {

/// How the objective depends on each example's scores, to second order. An example has `outputs` of each.
struct Residuals {
  size_t outputs = 0;
  /// Minus the derivative: what the known labels give, less what the model believes.
  std::vector<float> pulls;
  std::vector<float> curvatures;
  /// Whether the examples of one clique compete with each other, as outputs do.
  bool examples_compete = false;

  /// Added to every sum of curvatures, and taken off every sum of pulls.
  float ridge = 1;
  float l1 = 0;

  /// When one output rises the others must fall, so Newton steps taken separately overshoot. This is Friedman's
  /// correction (K - 1) / K, for the number of outputs that are really in doubt.
  [[nodiscard]] double overlap_correction(std::span<const double> summed_curvatures) const {
    if (outputs == 1) return examples_compete ? 0.5 : 1;
    double total = 1e-30;
    double squares = 0;
    for (const double curvature : summed_curvatures) {
      total += curvature;
      squares += curvature * curvature;
    }
    return std::max(0.5, 1 - squares / (total * total));
  }
};

}  // namespace rsmap::boosting
