#pragma once

#include <cstring>

#include "backends/walk/local_model.hpp"

namespace rsmap {

/// The numbers of a variable with two labels, in one vector register.
using Pair = double __attribute__((vector_size(2 * sizeof(double))));

inline void add_to_pair(double* numbers, Pair change) {
  Pair sum;
  std::memcpy(&sum, numbers, sizeof sum);
  sum += change;
  std::memcpy(numbers, &sum, sizeof sum);
}

/// A label for each variable, and what every other label would score. Keeping that up to date makes a change cost the
/// variable's factors, and a look at a variable next to nothing.
class Assignment {
 public:
  /// What a label that its field rules out counts as: worse than any number of broken factors.
  static constexpr double barred = 1e9;

  /// Starts with every label 0. The model must outlive it.
  Assignment(const LocalModel& model, std::span<const double> fields);

  void set(int variable, int label) {
    const int before = labels_[variable];
    if (label == before) return;
    labels_[variable] = label;
    const std::span<const LocalModel::PottsLink> links = model.potts_links_[variable];
    for (const LocalModel::PottsLink& link : links) {
      sums_[link.target + label] += link.strength;
      sums_[link.target + before] -= link.strength;
    }
    work += static_cast<double>(1 + links.size());
    if (has_other_links_) follow_other_links(variable, before, label);
  }
  /// As set() to the other label, in a model whose variables all have two.
  void flip(std::span<const int> variables);
  /// A hint that set() may follow. In a large network, waiting for its links would be half of its time.
  void prefetch(int variable) const {
    const std::span<const LocalModel::PottsLink> links = model.potts_links_[variable];
    __builtin_prefetch(links.data());
    __builtin_prefetch(links.data() + links.size());
  }
  void set_all(std::span<const int> labels);
  [[nodiscard]] const std::vector<int>& labels() const { return labels_; }

  /// Each label's merit given the other variables, with scores up to a constant. The result lasts until the next call.
  std::span<Merit> weigh(int variable);
  /// The same without large cliques.
  std::span<Merit> weigh_tables(int variable);
  /// If no factor of the variable is hard or large, label l scores fields[l] + sums(variable)[l], up to a constant.
  [[nodiscard]] const double* sums(int variable) const { return &sums_[model.graph.first_label[variable]]; }

  [[nodiscard]] double factor_score(int factor) const;
  /// One factor's score for each label of the variable. The result lasts until the next call.
  std::span<const double> scores_along(int factor, int variable);
  /// Worked out afresh, fields included.
  [[nodiscard]] Merit merit() const;
  void add_large_features(double share, std::span<double> totals);

  const LocalModel& model;
  /// They may be replaced at any time.
  std::span<const double> fields;
  /// Steps taken so far. Budgets are in these, not in seconds, so that results can be repeated.
  double work = 0;

 private:
  void follow_other_links(int variable, int before, int after);
  void follow_wide_factor(int factor, int variable, int before);
  std::span<const double> scores_along(const LocalModel::LargeLink& link, int variable);
  [[nodiscard]] int large_index(int factor) const;

  std::vector<int> labels_;
  /// For each label the tables' finite scores, then for each label the number of tables that it would break.
  std::vector<double> sums_;
  std::vector<std::unique_ptr<Scorer>> scorers_;
  std::vector<double> large_scores_;
  bool has_other_links_;
  bool defers_large_scores_ = false;
  std::vector<Merit> merits_;
  std::vector<double> scores_;
};

/// The best label, or `preferred` if none beats it.
int best_label(std::span<const Merit> merits, int preferred);

}  // namespace rsmap
