#pragma once

#include "learn/boosting/histograms.hpp"
#include "learn/boosting/options.hpp"

namespace rsmap::boosting {

struct Tree {
  struct Node {
    /// Its examples, as a stretch of `examples`.
    std::uint32_t begin;
    std::uint32_t end;
    /// Its column is -1 in a leaf.
    Split split;
    int low = -1;
    int high = -1;

    [[nodiscard]] bool is_leaf() const { return split.column < 0; }
    [[nodiscard]] std::uint32_t size() const { return end - begin; }
  };

  /// The root is first.
  std::vector<Node> nodes;
  std::vector<std::uint32_t> examples;
};

/// Grows one template's regression trees, round after round. A split must gain more than it costs to name it among all
/// that were possible, which keeps noise out and ends the learning. A column that has once
/// earned that is *trusted*, and cheap to name again.
class TreeGrower {
 public:
  /// The columns must outlive it. `sample_size` counts cliques.
  TreeGrower(std::span<const BinnedColumn> columns, size_t examples, size_t sample_size, size_t outputs,
             const BoostingOptions& options);

  /// The tree lasts until the next call. It is a single leaf if no split is worth its cost.
  const Tree& grow(const Residuals& residuals);

 private:
  void reset();
  void trust(int column);
  /// Over the columns in `in_use_`. Returns whether the tree has a split.
  bool try_tree(const Split* first_split = nullptr);
  bool try_all_columns();
  bool try_even_splits();
  /// Returns the subtree's gain less its cost, or 0 if it was better left a leaf.
  double extend(int node, Histograms::Group& group, int depth, bool on_credit, const Split* given = nullptr);
  Split choose(const Histograms::Group& group);
  /// Orders a node's examples, settles the side of NULL, and returns where the high side begins.
  std::uint32_t divide(const Tree::Node& node, Split& split);
  [[nodiscard]] double cost(int column) const;

  std::span<const BinnedColumn> columns_;
  BoostingOptions options_;
  double most_cost_;
  Histograms histograms_;
  Tree tree_;

  /// Most rounds look only at the trusted columns, and those that did best when all were last tried.
  std::vector<int> in_use_;
  std::vector<bool> is_trusted_;
  int trusted_count_ = 0;
  std::vector<float> best_gains_;
  int rounds_to_survey_ = 0;
  bool found_nothing_ = false;

  std::vector<std::uint8_t> spread_bins_;
  std::vector<std::uint32_t> high_side_;
};

}  // namespace rsmap::boosting
