#pragma once

#include "learn/minimise.hpp"
#include "learn/objective.hpp"

namespace rsmap {

struct LearnOptions {
  /// By default the likelihood if it can be had exactly, and otherwise the pseudolikelihood.
  std::optional<Criterion> criterion;
  double prior_variance = 10;
  int iterations = 500;
  double tolerance = 1e-6;
  /// Whether to start from small random weights rather than none.
  bool breaks_symmetry = false;
  /// Inference runs at every iteration, so less of it counts as cheap.
  SolveOptions solving{.sweeps = 100, .exact_allowance = 1U << 22U};
};

struct Learned {
  Criterion criterion;
  /// Its point holds the weights, in the user's units.
  Minimum minimum;
};

/// Throws Contradiction if no world agrees with the evidence.
Learned learn(const Network& network, const Evidence& evidence, const LearnOptions& options);

}  // namespace rsmap
