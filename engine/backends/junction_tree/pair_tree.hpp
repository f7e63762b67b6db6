#pragma once

#include "backends/junction_tree/elimination.hpp"
#include "network/tables.hpp"

namespace rsmap {

/// Exact marginals for a forest whose factors are all tables of two variables, such as a chain. There each bucket of
/// the junction tree is one product of a matrix and a vector.
class PairTree {
 public:
  /// One variable, which is summed out into its parent's.
  struct Step {
    static constexpr int no_parent = -1;

    int variable;
    int parent_step = no_parent;
    int table = FactorGraph::no_table;
    /// Whether the variable picks the table's row, and the parent its column.
    bool picks_row = true;
  };

  /// Consecutive steps with one table, which is laid out once for them all.
  struct Stretch {
    int first;
    int end;
    int rows;
    int columns;
  };

  /// Empty if the graph has another form, or if padding and copies of tables would take too much memory.
  static std::optional<PairTree> of(const Subgraph& graph, const Elimination& elimination);

  /// As JunctionTree::marginals(). Gives nothing, and leaves `expectations` alone, if the numbers leave a double's
  /// range or no world is possible.
  std::optional<double> marginals(const Subgraph& graph, const Tables& tables, std::span<const double> fields,
                                  std::span<double> probabilities, Expectations* expectations) const;

  std::vector<Step> steps;
  std::vector<Stretch> stretches;
  /// Every vector is padded with zeros to this many numbers.
  size_t width = 0;
  /// Of all the stretches' tables, each both ways round.
  size_t matrix_rows = 0;
};

}  // namespace rsmap
