#pragma once

#include "plan/plan.hpp"

namespace rsmap {

/// A hidden cell, and what inference made of it.
struct ScoredCell {
  std::vector<Value> key;
  Value truth;
  /// What inferred_t has: a label, or the mean of a REAL variable.
  Value guess;
  /// The guess's probability, or the standard deviation.
  double certainty;
  /// For a label: the probability of the truth, and the squared distance of the belief from certainty of it.
  double truth_p;
  double brier;
};

/// Reads, from the result tables of an INFER that has just run, the known cells in scope that it took as unknown.
/// `scoring` is one more condition on their rows, or empty.
std::vector<ScoredCell> read_scored_cells(const Connection& connection, const VariablePlan& plan,
                                          const std::string& scoring);

}  // namespace rsmap
