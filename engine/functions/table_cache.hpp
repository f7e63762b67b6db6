#pragma once

#include <list>

#include "functions/table_function.hpp"

namespace rsmap {

/// A function's table for one list of arguments.
struct ComputedTable {
  std::unique_ptr<NodeTable> table;
  /// Whether some node is text such as '12', which SQL may find equal to a number.
  bool has_numeric_text = false;

  /// The stretch of nodes outside which none equals `value`.
  [[nodiscard]] std::pair<NodeIndex, NodeIndex> candidates(sqlite3_value* value) const;
};

/// Remembers a function's latest tables, because a join asks for the same one again for every outer row.
class TableCache {
 public:
  std::shared_ptr<const ComputedTable> get(const TableFunction& function, Arguments arguments);
  void clear() { recent_.clear(); }

 private:
  /// With their arguments, the latest first.
  std::list<std::pair<std::vector<Value>, std::shared_ptr<const ComputedTable>>> recent_;
};

}  // namespace rsmap
