#pragma once

#include "learn/boosting/tree_grower.hpp"

namespace rsmap::boosting {

/// A sum of trees, as weighted rules. Each split makes one rule, for its smaller side, so few rules hold for any one
/// clique. Trees share the rules that they have in common.
class RuleSet {
 public:
  explicit RuleSet(size_t rows) : bias(rows) {}

  /// `values` has a score for each row of each of the tree's nodes, of which the leaves' count.
  void add(const Tree& tree, std::span<const BinnedColumn> columns, std::span<const double> values, double scale);

  std::vector<double> bias;
  std::vector<Rule> rules;
  Names names;
  /// For each rule, each row.
  std::vector<double> weights;

 private:
  std::span<double> weights_of(const Rule& rule);

  TextMap<size_t> positions_;
};

}  // namespace rsmap::boosting
