#pragma once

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
  /// Infinite where the function is not defined.
  double value = 0;
  /// Whether it is too rough an estimate to tell one step from the next.
  bool is_noisy = false;
  /// Whether a part of it is not known at all. It is noisy then.
  bool is_partial = false;

  void add(const Height& other, double factor) {
    *this = {value + factor * other.value, is_noisy || other.is_noisy, is_partial || other.is_partial};
  }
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
