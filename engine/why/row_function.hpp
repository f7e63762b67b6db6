#pragma once

#include <functional>

#include "sql/connection.hpp"

namespace rsmap {

using ValueRows = std::vector<std::vector<Value>>;

/// A table-valued function that works out all its rows at once. It may run queries of its own, so nothing that is
/// stored in a database, such as a view or trigger, may call it.
struct RowFunction {
  /// Gets a value for every parameter, with NULL for those left out.
  using Call = std::function<ValueRows(const std::vector<Value>&)>;

  std::string name;
  Names columns;
  Names parameters;
  /// Makes a Call for one statement, in which it may keep what its next call will need.
  std::function<Call()> start;
};

void register_row_function(const Connection& connection, RowFunction function);

}  // namespace rsmap
