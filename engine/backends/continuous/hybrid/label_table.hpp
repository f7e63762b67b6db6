#pragma once

#include "backends/continuous/real_model.hpp"

namespace rsmap::continuous {

/// A score for each combination of the labels of some of a group's discrete variables, the last changing fastest.
/// Fields and marginals have a number for each label of each of those variables in turn.
struct LabelTable {
  LabelTable(const Group& group, std::vector<int> discretes);

  /// `labels` has one for each of the group's discrete variables.
  [[nodiscard]] size_t entry_of(std::span<const int> labels) const;
  void write_labels(size_t entry, std::span<int> labels) const;
  [[nodiscard]] size_t label_count() const { return std::accumulate(limits.begin(), limits.end(), size_t{0}); }
  /// For each entry, the sum of its labels' fields.
  [[nodiscard]] std::vector<double> spread(std::span<const double> fields) const;
  [[nodiscard]] std::vector<double> marginals(std::span<const double> joint, Reduction reduction) const;

  std::vector<int> discretes;
  std::vector<int> limits;
  std::vector<double> scores;
};

/// It may be infinite.
double combination_count(const Group& group, std::span<const int> discretes);

}  // namespace rsmap::continuous
