#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "support/control.hpp"

namespace rsmap {

struct Minimum {
  /// `stalled`: no step went downhill any more, although the gradient had not vanished.
  enum class Ending { converged, iteration_limit, stalled };

  std::vector<double> point;
  /// NaN if it is not known.
  double value = 0;
  int iterations = 0;
  Ending ending = Ending::converged;
};

struct Height {
  /// From best to worst. `noisy`: too rough to tell one step from the next. `partial`: a part is not known at all.
  enum class Quality { exact, approximate, noisy, partial };

  /// Infinite where the function is not defined.
  double value = 0;
  Quality quality = Quality::exact;

  void add(const Height& other, double factor) {
    *this = {value + factor * other.value, std::max(quality, other.quality)};
  }
  [[nodiscard]] bool is_partial() const { return quality == Quality::partial; }
};

/// Returns the value at a point, and sets the gradient there.
using Differentiable = std::function<Height(std::span<const double> point, std::span<double> gradient)>;

struct Descent {
  int iterations;
  /// It has converged when ten iterations gain less than this share of the value.
  double tolerance;
  /// Empty, or each coordinate's price for a unit of absolute value, which is added to the function.
  std::span<const float> l1;
  const Control& control;
};

/// L-BFGS from `start`, orthant-wise if there is an L1 term.
Minimum minimise(const Differentiable& function, std::vector<double> start, const Descent& descent);

}  // namespace rsmap
