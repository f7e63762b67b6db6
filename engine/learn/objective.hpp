#pragma once

#include <deque>

#include "learn/blocks.hpp"
#include "learn/partition_function.hpp"

namespace rsmap {

/// Minus the log-probability of each block of known cells given all the others, with the unknown cells summed out.
/// It is a sum of log Z, with the blocks free and with them known.
class Objective {
 public:
  /// The arguments must outlive it.
  Objective(const Network& network, const Evidence& evidence, const RealEvidence& real_evidence, Criterion criterion,
            const SolveOptions& options);

  /// Adds `strength` times the entropy of the unknown cells, given the known ones.
  void add_entropy(double strength);

  /// Whether no belief propagation or sampling is needed.
  [[nodiscard]] bool is_exact() const;
  /// Sets the gradient.
  Height evaluate(Weights weights, std::span<double> gradient);
  /// As for Conditioning.
  [[nodiscard]] std::span<const int> blocks() const { return blocks_; }

 private:
  void add(double factor, const Conditioning& conditioning, double sharpness = 1);
  [[nodiscard]] LargeCliques groups_without(const RealEvidence& real_evidence, std::span<const int> freed) const;

  const Network& network_;
  const Evidence& evidence_;
  SolveOptions options_;
  /// The REAL cliques, with the known reals in place.
  LargeCliques groups_;
  std::vector<int> blocks_;
  std::deque<PartitionFunction> parts_;
  std::vector<double> factors_;
};

}  // namespace rsmap
