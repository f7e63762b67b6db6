#pragma once

#include "spn/circuit.hpp"

namespace rsmap::spn {

/// A circuit, laid over some variables of a clique.
struct Piece {
  std::shared_ptr<const Circuit> circuit;
  /// For each of the circuit's labels, its place in LargeClique::variables.
  std::vector<int> positions;
};

/// Has each variable of a clique in exactly one piece.
using Decomposition = std::vector<Piece>;

/// A GraphSPN (Zheng, Pronobis and Rao, 2018). Its score is the logarithm of a distribution: the mean, over the
/// decompositions, of the product of their pieces. That is itself a sum-product network.
class Mixture final : public LargeClique {
 public:
  [[nodiscard]] std::unique_ptr<Scorer> scorer(Weights weights, std::span<const int> labels,
                                               Reduction reduction) const override;

  std::vector<Decomposition> decompositions;
};

}  // namespace rsmap::spn
