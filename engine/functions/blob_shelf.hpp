#pragma once

#include <set>

#include "sql/connection.hpp"

namespace rsmap {

/// Keeps one connection's large packed BLOBs alive, so that they can be handed to SQLite as static.
/// SQLite copies any other argument each time it enters a table-valued function, which in a LEFT JOIN or a correlated
/// subquery is once for every outer row.
class BlobShelf {
 public:
  void set_result(sqlite3_context* context, std::string bytes);
  /// Frees everything, unless a statement is running and so may still read it.
  void clear_if_idle(sqlite3* database);

 private:
  std::set<std::string> blobs_;
  size_t total_bytes_ = 0;
};

}  // namespace rsmap
