#pragma once

#include "learn/boosting/variants.hpp"

namespace rsmap::boosting {

/// What one template's trees are fitted to. An *example* is a variant, in the cliques that share its potential and
/// have the same known labels. It has a score for each row of the template's weights.
struct Examples {
  /// Takes the cliques whose variables lie in some block.
  Examples(const Cliques& cliques, const Evidence& evidence, std::span<const int> blocks, size_t first_score);

  [[nodiscard]] size_t size() const { return variants.size(); }

  /// The same cliques with one indicator for each example. Its weights are then the examples' scores, and its expected
  /// features their beliefs, so any solver gives the gradient that boosting needs.
  Cliques scored;

  /// For each example.
  std::vector<Variant> variants;
  std::vector<float> clique_counts;
  /// Of a clique's variables.
  std::vector<float> known_shares;

  /// Among the weights.
  size_t first_score;
  size_t rows;
  size_t clique_count = 0;
  /// Whether some feature depends on the labels.
  bool varies = false;
  /// Whether there are two rows, and every clique always takes one of them. The first then needs no scores.
  bool is_binary;
};

}  // namespace rsmap::boosting
