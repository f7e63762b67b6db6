#pragma once

#include "learn/learn.hpp"
#include "learn/partition_function.hpp"

namespace rsmap::boosting {

/// Each variable's block, for Conditioning. Only entropy has a use for those that nothing ties to a known cell.
std::vector<int> find_informed_variables(const Network& network, const Evidence& evidence, const LearnOptions& options);

/// Infers a network again and again as its weights change, once with the known labels and once without. The messages
/// that reach a clique in the second are its virtual evidence.
class VirtualEvidence {
 public:
  /// The evidence and the blocks must outlive it.
  VirtualEvidence(Network network, const Evidence& evidence, std::span<const int> blocks, const LearnOptions& options);

  /// `weights` are those of the network that was given.
  void update(Weights weights);

  /// Minus the log-probability of the known cells, plus the entropy term.
  double objective = 0;
  /// For each weight: its feature's expected value without the labels and with them, and minus the gradient.
  std::vector<double> believed;
  std::vector<double> observed;
  std::vector<double> pulls;

 private:
  void add_entropy();

  double entropy_;
  SolveOptions solving_;
  /// The weights from here on are scores of the unknown cells' labels.
  size_t first_probe_;
  Network network_;
  PartitionFunction with_labels_;
  PartitionFunction without_labels_;
  std::vector<double> probed_weights_;
};

}  // namespace rsmap::boosting
