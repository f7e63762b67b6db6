#pragma once

#include <functional>
#include <span>
#include <vector>

namespace rsmap {

struct Minimum {
  /// `stalled`: no step went downhill any more, although the gradient had not vanished.
  enum class Ending { converged, iteration_limit, stalled };

  std::vector<double> point;
  double value = 0;
  int iterations = 0;
  Ending ending = Ending::converged;
};

/// Returns the value at a point, and sets the gradient there.
using Differentiable = std::function<double(std::span<const double> point, std::span<double> gradient)>;

/// L-BFGS from `start`. It has converged when ten iterations gain less than `tolerance` times the value.
Minimum minimise(const Differentiable& function, const std::vector<double>& start, int iterations, double tolerance);

}  // namespace rsmap
