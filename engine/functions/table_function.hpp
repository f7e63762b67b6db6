#pragma once

#include <functional>

#include "functions/arguments.hpp"
#include "functions/blob_shelf.hpp"
#include "functions/nodes.hpp"

namespace rsmap {

/// A node (a null pointer for NULL), an integer or a real.
using Cell = std::variant<const Value*, std::int64_t, double>;

/// What a table-valued function returns. Its first column is a node, and rows are asked for one such node at a time:
/// that makes a join on it a look-up, and a large result never has to be held.
class NodeTable {
 public:
  virtual ~NodeTable() = default;
  [[nodiscard]] virtual const Nodes& nodes() const = 0;
  /// Appends the node's rows, if any, less their first column.
  virtual void append_rows(NodeIndex node, std::vector<Cell>& cells) const = 0;
};

struct TableFunction {
  std::string name;
  Names columns;
  /// The last `optional_count` may be left out.
  Names parameters;
  size_t optional_count;
  /// Never sees NULL: such an argument gives no rows.
  std::function<std::unique_ptr<NodeTable>(Arguments)> compute;
};

void register_table_function(const Connection& connection, TableFunction function, std::shared_ptr<BlobShelf> shelf);

}  // namespace rsmap
