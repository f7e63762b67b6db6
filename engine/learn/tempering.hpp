#pragma once

#include "network/network.hpp"
#include "solve/question.hpp"

namespace rsmap {

/// The pseudolikelihood sees every neighbour's true label, and so learns links strong enough to flood a graph with one
/// label once those are unknown. This judges weights by what belief propagation makes of them with no label known.
class Tempering {
 public:
  /// The network and evidence must outlive it.
  Tempering(const Network& network, const Evidence& evidence, SolveOptions options);

  /// Whether it can judge the network without samplers or integrals.
  static bool suits(const Network& network);

  /// Whether the beliefs' log loss is clearly more than they themselves expect.
  [[nodiscard]] bool is_overconfident(Weights weights) const;
  /// The weights with the least log loss on the way from `linked` to `alone`.
  [[nodiscard]] std::vector<double> best_between(Weights linked, Weights alone) const;

 private:
  struct Verdict {
    double loss = 0;
    /// The mean and variance of the loss, if the labels were drawn from the beliefs.
    double expected = 0;
    double variance = 0;
    double cells = 0;
  };

  [[nodiscard]] Verdict judge(Weights weights) const;

  const Network& network_;
  const Evidence& evidence_;
  std::vector<int> blocks_;
  SolveOptions options_;
};

}  // namespace rsmap
