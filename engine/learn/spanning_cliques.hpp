#pragma once

#include "network/factor_graph.hpp"

namespace rsmap {

/// The pseudolikelihood's view of large cliques whose cells are all known, each in a block of its own. Such a clique
/// gives each variable a field: what its score gains if that one label changes.
class SpanningCliques {
 public:
  /// Takes the graph's `spanning` cliques. The graph must outlive it.
  SpanningCliques(const FactorGraph& graph, const Evidence& evidence);

  /// A score for each label of the graph, until the next call.
  std::span<const double> fields(Weights weights);
  /// Adds the expected gain of each feature, for one clique. `probabilities` has one for each label of the graph.
  void add_expectations(size_t clique, Weights weights, std::span<const double> probabilities,
                        std::span<double> totals) const;

 private:
  /// Calls visit(place in `gains_`) with one label changed at a time.
  template <class Visit>
  void for_each_change(size_t clique, Scorer& scorer, const Visit& visit) const;
  [[nodiscard]] std::unique_ptr<Scorer> scorer(size_t clique, Weights weights) const;

  const FactorGraph& graph_;
  Lists<int> known_labels_;
  /// For each change of a clique, which of the graph's labels it tries.
  Lists<size_t> tried_;
  std::vector<double> gains_;
  std::vector<double> fields_;
};

}  // namespace rsmap
