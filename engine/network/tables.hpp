#pragma once

#include "network/factor_graph.hpp"

namespace rsmap {

/// A factor graph's tables under one set of weights. Shared tables are worked out once, the others on demand, so that
/// each solver stores them only in the form that it needs. Safe to read from many threads.
class Tables {
 public:
  /// exp(score - shift), whose largest value is 1.
  struct Scaled {
    std::span<const double> values;
    double shift;
    /// Whether a finite score came out as zero or lost digits.
    bool underflows;
  };

  /// `fixed_factor` multiplies the tables of WEIGHT templates. `fields`, if given, has a score to add for each label of
  /// the graph.
  Tables(const FactorGraph& graph, Weights weights, double fixed_factor = 1, std::span<const double> fields = {});

  /// The results may lie in `scratch`.
  std::span<const double> scores(int table, std::vector<double>& scratch) const;
  Scaled scaled(int table, std::vector<double>& scratch) const;
  [[nodiscard]] std::optional<Potts> potts(int table) const;
  /// The unary scores of the variables [first, end), one after another.
  void unary_scores(int first, int end, std::span<double> scores) const;
  /// The score of the cliques with no free variable.
  [[nodiscard]] double constant(Reduction reduction = Reduction::sum) const;
  /// Starts with every free variable at label 0.
  [[nodiscard]] std::unique_ptr<Scorer> scorer(const LargeFactor& factor, Reduction reduction) const {
    return factor.clique->scorer(weights_, factor.labels, reduction);
  }
  [[nodiscard]] Weights weights() const { return weights_; }

  const FactorGraph& graph;

 private:
  friend class Expectations;

  struct Cached {
    int table;
    size_t offset;
    double shift;
    bool underflows;
  };

  void compute(int table, std::span<double> scores) const;
  [[nodiscard]] bool is_learned(const FactorGraph::Term& term) const {
    return graph.network.templates[term.cliques].learned();
  }

  Weights weights_;
  double fixed_factor_;
  std::span<const double> fields_;
  /// For each table, its place in `cached_`, or -1.
  std::vector<int> cache_slot_;
  std::vector<Cached> cached_;
  std::vector<double> cached_scores_;
  std::vector<double> cached_values_;
};

/// Adds up expected feature values from the beliefs of factors. Use one for each thread.
class Expectations {
 public:
  /// `totals` has a place for each weight.
  Expectations(const Tables& tables, std::span<double> totals);

  /// Whether any weight of the table is learned; if not, add() need not be called.
  [[nodiscard]] bool wants(int table) const;
  void add(int table, std::span<const double> probabilities);
  /// For the unary tables of the variables [first, end), whose probabilities follow one another.
  void add_unary(int first, int end, std::span<const double> probabilities);
  /// Where large cliques add their features.
  [[nodiscard]] std::span<double> totals() const { return totals_; }
  /// Completes the totals.
  void finish();

 private:
  void distribute(int table, std::span<const double> probabilities);

  const Tables& tables_;
  std::span<double> totals_;
  std::vector<double> shared_;
};

}  // namespace rsmap
