#pragma once

#include "network/subgraph.hpp"
#include "network/tables.hpp"
#include "support/log_math.hpp"

namespace rsmap {

/// A score that counts impossible terms apart, so that a walk can cross worlds that break constraints.
struct Merit {
  double score = 0;
  double broken = 0;

  static Merit of(double term) { return term == impossible ? Merit{0, 1} : Merit{term, 0}; }
  Merit& operator+=(const Merit& other) { return *this = {score + other.score, broken + other.broken}; }
  Merit operator-(const Merit& other) const { return {score - other.score, broken - other.broken}; }
  /// By more than rounding could explain.
  [[nodiscard]] bool beats(const Merit& other) const {
    return broken != other.broken ? broken < other.broken : score > other.score + 1e-9 + 1e-13 * std::abs(score);
  }
};

/// A subgraph's factors, laid out for changing one label at a time. Sampling and search share it between threads.
class LocalModel {
 public:
  /// Tables whose finite scores spread over more than `near_hard` are *sliced*, and so is every large clique.
  LocalModel(const Subgraph& graph, const Tables& tables, Reduction reduction, double near_hard = -impossible);

  /// About how many steps it takes to change every variable once.
  static double sweep_work(const Subgraph& graph);

  [[nodiscard]] bool is_large(int factor) const { return FactorGraph::is_large(graph.tables[factor]); }
  /// Whether some entry is impossible, or might be.
  [[nodiscard]] bool is_hard(int factor) const { return stored_[table_of_[factor]].hard; }
  /// For a table, under any labels.
  [[nodiscard]] double score(int factor, std::span<const int> labels) const;
  /// The same for each label of one of its variables.
  void scores_along(int factor, int variable, std::span<const int> labels, std::span<double> scores) const;
  /// For a table of two variables.
  [[nodiscard]] double pair_score(int factor, int first_label, int second_label) const;
  [[nodiscard]] std::optional<Potts> potts(int factor) const;

  const Subgraph& graph;
  const Tables& tables;
  const Reduction reduction;
  const double work;
  /// Each variable's factors: all of them, the sliced ones, and those that are sliced or hard.
  Lists<int> incidence;
  Lists<int> sliced;
  Lists<int> guarded;
  std::vector<int> sliced_factors;

 private:
  friend class Assignment;

  // Both kinds of link say how a neighbour's sums change with a variable's label. `target` is where those start.
  struct PottsLink {
    size_t target;
    double strength;
  };
  struct DenseLink {
    size_t target;
    size_t width;
    /// In `rows_`, a row for each label of the variable.
    size_t first_row;
  };
  struct LargeLink {
    /// A position in `large_factors_`.
    int large;
    /// The variable's place in the clique.
    int position;
  };
  struct Stored {
    size_t offset;
    bool is_potts;
    bool hard;
    bool sliced;
    /// For a pair that needs dense links: its scores, then its broken counts, each by the first and by the second.
    size_t first_row;
  };

  void store(int factor, double near_hard, std::vector<double>& scratch);
  void store_rows(int factor, Stored& stored);
  [[nodiscard]] bool is_pair(int factor) const { return !is_large(factor) && graph.scopes[factor].size() == 2; }
  [[nodiscard]] size_t pair_size(int factor) const;
  void link_pairs();
  void link_others();

  std::vector<int> table_of_;
  std::vector<Stored> stored_;
  std::vector<double> scores_;
  std::vector<double> rows_;
  Lists<PottsLink> potts_links_;
  Lists<DenseLink> dense_links_;
  /// Tables of more than two variables.
  Lists<int> wide_factors_;
  Lists<LargeLink> large_links_;
  /// Ascending.
  std::vector<int> large_factors_;
};

}  // namespace rsmap
