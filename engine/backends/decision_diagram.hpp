#pragma once

#include <optional>

#include "backends/semiring.hpp"
#include "support/lists.hpp"

namespace rsmap {

/// A table in which equal parts are stored once, and impossible parts not at all: a clause of n variables has 4n
/// edges for its 2^n entries. Each level of edges reads one variable's label, and the leaves are scores.
class DecisionDiagram {
 public:
  /// Nothing, unless it is several times smaller than the table.
  static std::optional<DecisionDiagram> of(std::span<const double> scores, std::span<const int> cardinalities);

  /// Sums all variables but one out of the table, each weighted by incoming(its position).
  template <class Ring, class Incoming>
  void contract(int position, const Incoming& incoming, std::span<double> result, std::vector<double>& values) const {
    const std::vector<double>& leaves = Ring::logarithmic ? leaf_scores_ : leaf_values_;
    values.assign(node_count_, Ring::zero);
    std::copy(leaves.begin(), leaves.end(), values.begin());
    values.back() = Ring::one;
    const auto pass = [&](int level, int Edge::*from, int Edge::*to) {
      const std::span<const double> weights = incoming(level);
      for (const Edge& edge : edges(level))
        values[edge.*to] = Ring::add(values[edge.*to], Ring::multiply(values[edge.*from], weights[edge.label]));
    };
    for (int level = 0; level < position; ++level) pass(level, &Edge::above, &Edge::below);
    for (int level = static_cast<int>(levels_.size()) - 1; level > position; --level)
      pass(level, &Edge::below, &Edge::above);
    std::fill(result.begin(), result.end(), Ring::zero);
    for (const Edge& edge : edges(position))
      result[edge.label] = Ring::add(result[edge.label], Ring::multiply(values[edge.above], values[edge.below]));
  }

 private:
  struct Edge {
    int above;
    int below;
    int label;
  };

  [[nodiscard]] std::span<const Edge> edges(int level) const { return levels_[levels_.size() - 1 - level]; }

  /// From the last variable to the first. The leaves are the first nodes, and the root is the last.
  Lists<Edge> levels_;
  int node_count_ = 0;
  std::vector<double> leaf_scores_;
  std::vector<double> leaf_values_;
};

}  // namespace rsmap
