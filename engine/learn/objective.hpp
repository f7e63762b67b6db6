#pragma once

#include "learn/partition_function.hpp"
#include "learn/standardiser.hpp"

namespace rsmap {

enum class Criterion { likelihood, pseudolikelihood };

/// What learning minimises: minus the log-probability of each *block* of known cells given all the others, with the
/// unknown cells summed out, plus a Gaussian prior. For the likelihood a block is a connected component. For the
/// pseudolikelihood it is one known cell, together with any that unknown cells tie to it.
class Objective {
 public:
  /// The arguments must outlive it.
  Objective(const Network& network, const Evidence& evidence, Criterion criterion, double prior_variance,
            const SolveOptions& options);

  /// Whether no belief propagation is needed.
  [[nodiscard]] bool is_exact() const { return free_.is_exact(); }
  double evaluate(std::span<const double> parameters, std::span<double> gradient);
  [[nodiscard]] std::vector<double> weights(std::span<const double> parameters) const;

 private:
  std::vector<int> blocks_;
  Standardiser standardiser_;
  PartitionFunction clamped_;
  PartitionFunction free_;
  double prior_variance_;
  std::vector<double> weights_;
};

}  // namespace rsmap
