#pragma once

#include <bitset>
#include <cstdint>
#include <set>

#include "support/text.hpp"

namespace rsmap {

/// A few rowids of one table. It is quick to say that a row is not among them.
class RowSet {
 public:
  void add(std::int64_t rowid) {
    rowids_.insert(rowid);
    filter_[bit(rowid)] = true;
  }
  [[nodiscard]] bool contains(std::int64_t rowid) const { return filter_[bit(rowid)] && rowids_.contains(rowid); }
  [[nodiscard]] const std::set<std::int64_t>& rowids() const { return rowids_; }
  /// "expression IN (1, 2)"
  [[nodiscard]] std::string holds(const std::string& expression) const {
    Names numbers;
    for (const std::int64_t rowid : rowids_) numbers.push_back(std::to_string(rowid));
    return expression + " IN (" + join(numbers) + ")";
  }

 private:
  static constexpr size_t filter_size = size_t{1} << 14U;
  static size_t bit(std::int64_t rowid) { return static_cast<size_t>(rowid) % filter_size; }

  std::set<std::int64_t> rowids_;
  std::bitset<filter_size> filter_;
};

/// A set for each table that a model reads, in the order of TracedModel::tables().
using RowSets = std::vector<RowSet>;

}  // namespace rsmap
