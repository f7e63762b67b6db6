#pragma once

#include "backends/continuous/gaussian/objective.hpp"

namespace rsmap::continuous {

struct Peak {
  Point point;
  double score = 0;
  int iterations = 0;
  /// Whether it is shown to be a strict local maximum. The objective's precision is then left factorised there.
  bool converged = false;
};

/// Goes uphill from a point whose score is finite: in one step if the score is quadratic, and otherwise by
/// Gauss-Newton and then Newton steps, damped as Levenberg and Marquardt do.
Peak climb(Objective& objective, Point point, int most_iterations);

}  // namespace rsmap::continuous
