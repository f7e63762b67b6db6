#pragma once

#include "plan/plan.hpp"

namespace rsmap {

/// Numbers the combinations of a learned template's labels; each is one row of its weights. Under SYMMETRIC, all
/// orders of the same labels are one row.
class LabelRows {
 public:
  explicit LabelRows(const TemplatePlan& plan);

  [[nodiscard]] size_t size() const { return combination_of_row_.size(); }
  /// Labels are positions in their domains.
  [[nodiscard]] int row(std::span<const int> labels) const { return row_of_combination_[combination(labels)]; }
  [[nodiscard]] std::vector<int> labels(int row) const { return decode(combination_of_row_[row]); }

 private:
  [[nodiscard]] size_t combination(std::span<const int> labels) const;
  [[nodiscard]] std::vector<int> decode(size_t combination) const;

  std::vector<int> domain_sizes_;
  std::vector<int> row_of_combination_;
  std::vector<size_t> combination_of_row_;
};

}  // namespace rsmap
