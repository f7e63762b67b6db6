#pragma once

#include "solve/component_solver.hpp"

namespace rsmap {

/// log Z of a conditioned network as a function of the weights. Its gradient is the expected value of each feature.
class PartitionFunction {
 public:
  /// The network and options must outlive it.
  PartitionFunction(const Network& network, const Conditioning& conditioning, const SolveOptions& options);
  PartitionFunction(const PartitionFunction&) = delete;
  PartitionFunction& operator=(const PartitionFunction&) = delete;

  [[nodiscard]] bool is_exact() const;
  /// Returns log Z, and adds `sign` times its gradient to `gradient`.
  double evaluate(Weights weights, double sign, std::span<double> gradient);

 private:
  /// A run of components with its own totals. Lanes, unlike threads, are the same on every machine.
  struct Lane {
    size_t first;
    size_t end;
    std::vector<double> totals;
  };

  double run(Lane& lane, const Tables& tables);

  FactorGraph graph_;
  std::vector<ComponentSolver> solvers_;
  std::vector<Lane> lanes_;
  /// Cliques with no free variable are linear in the weights: their score with no weights, and their features.
  double fixed_score_;
  std::vector<double> constant_features_;
};

}  // namespace rsmap
