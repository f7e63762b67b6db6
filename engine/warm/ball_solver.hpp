#pragma once

#include "warm/ball.hpp"

namespace rsmap {

struct BallSolution {
  Outcome outcome;
  /// The unknown variables that exist in the version, and the beliefs of each.
  std::vector<int> variables;
  Lists<double> beliefs;
};

/// Solves one version of a ball, each component by the method that it would get in the whole network. Without
/// `hears_outside`, the rim gets no scores.
BallSolution solve_ball(const EditGraph& graph, const Ball& ball, Version version, bool hears_outside,
                        const SolveOptions& options);

}  // namespace rsmap
