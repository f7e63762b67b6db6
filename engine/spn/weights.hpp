#pragma once

#include "learn/minimise.hpp"
#include "spn/circuit.hpp"

namespace rsmap::spn {

/// A row of labels to learn from, of which some may be unknown.
struct Example {
  std::span<const int> labels;
  /// How many rows it stands for.
  double weight;
};

using Examples = std::vector<Example>;

struct Fitting {
  /// How many imagined rows each sum and leaf shares out evenly.
  double smoothing;
  int iterations;
  /// It has converged when a step gains less than this share of the objective.
  double tolerance;
  const Control& control;
};

/// Expectation maximisation, from the circuit's present probabilities. The value is minus the log-probability of the
/// examples, plus the prior.
Minimum fit_weights(Circuit& circuit, const Examples& examples, const Fitting& fitting);

}  // namespace rsmap::spn
