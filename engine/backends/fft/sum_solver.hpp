#pragma once

#include "network/large_clique.hpp"
#include "support/control.hpp"
#include "support/lists.hpp"

namespace rsmap::fft {

/// Independent variables, and a score for their sum. Arrays over labels run parallel to steps.items().
struct SumProblem {
  /// For each variable, what each label adds to the sum.
  const Lists<int>& steps;
  /// Each variable needs a label that is possible.
  std::span<const double> fields;
  std::span<const double> scores;
  const Control& control;
};

/// As logarithms, on the scale of the fields and scores. What is negligible in the end may be minus infinity.
struct SumSolution {
  /// The weight of each sum before its score.
  std::vector<double> sums;
  /// The weight of each label, scores included.
  std::vector<double> beliefs;
  /// Whether minus infinity always means impossible.
  bool is_complete = false;
};

SumSolution solve_sum(const SumProblem& problem, Reduction reduction);

}  // namespace rsmap::fft
