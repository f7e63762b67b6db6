#pragma once

#include "warm/ball.hpp"

namespace rsmap {

struct BallSolution {
  Outcome outcome;
  /// The unknown variables that exist in the version, and the beliefs of each.
  std::vector<int> variables;
  Lists<double> beliefs;
};

/// One version of a ball, as networks of its own.
class BallNetwork {
 public:
  BallNetwork(const EditGraph& graph, const Ball& ball, Version version);

  /// Each component gets the method that it would get in the whole network.
  [[nodiscard]] BallSolution solve(const SolveOptions& options) const;
  /// Takes away the scores from outside.
  void drop_rim();

 private:
  /// The variables that were cut out of a larger component, or those of whole components.
  struct Part {
    bool is_cut;
    std::vector<int> variables;
    /// Its last template holds the scores from outside.
    Network network;
  };

  std::vector<Part> parts_;
  std::int64_t unknowns_in_all_;
};

}  // namespace rsmap
