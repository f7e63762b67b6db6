#pragma once

#include "backends/continuous/real_failure.hpp"
#include "solve/solve.hpp"

namespace rsmap {

struct RealSolution {
  /// For each REAL variable; a known one has its value and 0. After a question for the best worlds, an unknown one has
  /// its value in the best and NaN.
  std::vector<double> mean;
  std::vector<double> sd;
  /// The REAL values of each of Solution::worlds.
  std::vector<std::vector<double>> worlds;
};

/// As solve(), for a network that may have REAL variables. Also throws RealFailure.
Solution solve_with_reals(const Network& network, Weights weights, const Evidence& evidence,
                          const RealEvidence& real_evidence, const Question& question, const SolveOptions& options,
                          RealSolution& reals);

/// For Conditioning::more, in learning: one large clique for each connected group of unknown reals, and one for each
/// clique whose reals are all known. They refer to the network, but keep copies of the other arguments.
LargeCliques group_real_cliques(const Network& network, const RealEvidence& real_evidence, const SolveOptions& options);

/// For EXPLAIN.
struct RealPlan {
  struct Verdict {
    std::string_view backend;
    std::string_view reason;
  };

  /// For each clique of Network::real.
  std::vector<Verdict> cliques;
  /// For the largest group.
  double bytes = 0;
};

RealPlan plan_reals(const Network& network, const RealEvidence& real_evidence, const SolveOptions& options);

}  // namespace rsmap
