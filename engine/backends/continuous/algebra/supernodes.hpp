#pragma once

#include <algorithm>
#include <functional>

#include "support/lists.hpp"

namespace rsmap::continuous {

/// Where the entries of a sparse Cholesky factor lie. Variables are renumbered by their *place* in the order of
/// elimination. Consecutive columns with the same rows form a supernode, stored as one dense panel, column by column.
class Supernodes {
 public:
  /// Is told the number of entries so far, and may throw.
  using Check = std::function<void(double)>;

  struct Panel {
    /// The place of the first column.
    int first;
    int width;
    int height;
    size_t offset;
    /// Places, ascending; the panel's own columns come first.
    const int* rows;
  };

  /// Each variable's neighbours must be symmetric, and include it once.
  Supernodes(const Lists<int>& neighbours, const Check& check);

  [[nodiscard]] int size() const { return static_cast<int>(variable_at.size()); }
  [[nodiscard]] int panel_count() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] size_t entry_count() const { return offsets_.back(); }
  [[nodiscard]] Panel panel(int index) const {
    return {firsts_[index], firsts_[index + 1] - firsts_[index], static_cast<int>(rows_[index].size()), offsets_[index],
            rows_[index].data()};
  }
  /// Where the entry of two neighbouring variables lies.
  [[nodiscard]] size_t slot(int a, int b) const;

  /// The rows below a panel's own columns are also columns of later panels. For each such row j this calls
  /// visit(j, column), where the entry of the panel's rows i >= j and j lies at column + within[i].
  template <class Visit>
  void for_each_later_column(const Panel& from, std::vector<int>& within, const Visit& visit) const {
    within.resize(std::max<size_t>(within.size(), from.height));
    for (int j = from.width; j < from.height;) {
      const Panel to = panel(panel_of_[from.rows[j]]);
      const int* row = to.rows + (from.rows[j] - to.first);
      for (int i = j; i < from.height; ++i, ++row) {
        if (*row != from.rows[i]) row = std::lower_bound(row, to.rows + to.height, from.rows[i]);
        within[i] = static_cast<int>(row - to.rows);
      }
      for (; j < from.height && from.rows[j] < to.first + to.width; ++j)
        visit(j, to.offset + static_cast<size_t>(within[j]) * to.height);
    }
  }

  std::vector<int> variable_at;
  std::vector<int> place_of;

 private:
  void divide_sparse(const Lists<int>& neighbours, const Check& check);

  std::vector<int> firsts_{0};
  std::vector<int> panel_of_;
  Lists<int> rows_;
  std::vector<size_t> offsets_{0};
};

}  // namespace rsmap::continuous
