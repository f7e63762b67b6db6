#pragma once

#include "backends/continuous/tape/expressions.hpp"

namespace rsmap::continuous {

enum class Curvature {
  /// Treats whatever is squared as linear, and a robust loss as a fixed weight on its squares.
  gauss_newton,
  exact,
};

/// Code for a score's first and second derivatives.
///
/// A *wide* value is one like the mean of a thousand unknowns, which would make the Hessian dense. It counts as a
/// further unknown, numbered after the true ones, and its own gradient is given apart.
struct Derivatives {
  /// The outputs are the score, its gradient, a second derivative for each of `pairs`, and then `wide_slopes`.
  std::array<Tape, 2> tapes;
  std::vector<std::pair<int, int>> pairs;
  /// (unknown, wide value), the latter counted from 0.
  std::vector<std::pair<int, int>> wide_slopes;
  int wide_count = 0;

  [[nodiscard]] const Tape& tape(Curvature curvature) const { return tapes[static_cast<size_t>(curvature)]; }
};

Derivatives differentiate(Expressions graph, int score, int unknown_count);

/// For each step up to `score`, its degree as a polynomial in the unknowns: 0, 1, 2, or 3 for anything else.
std::vector<int> degrees(const Expressions& graph, int score);

}  // namespace rsmap::continuous
