#pragma once

#include "network/factor_graph.hpp"
#include "network/world.hpp"
#include "solve/question.hpp"
#include "support/buffer.hpp"

namespace rsmap {

struct Question {
  enum class Kind { marginals, best_worlds, samples };

  Kind kind = Kind::marginals;
  int world_count = 1;
};

struct Solution {
  Outcome outcome;
  /// Empty after a question for the best worlds. The probabilities of each unknown variable's labels start at
  /// probabilities[first_label[variable]].
  Buffer<double> probabilities;
  std::vector<size_t> first_label;
  /// Best first, or samples in the order drawn, with a label for every variable of the network, known or not.
  std::vector<World> worlds;
};

/// Knows nothing of SQL. Throws Contradiction if no world agrees with the evidence.
Solution solve(const Network& network, Weights weights, const Conditioning& given, const Question& question,
               const SolveOptions& options);

}  // namespace rsmap
