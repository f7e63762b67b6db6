#pragma once

#include <sqlite3.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rsmap {

/// Keeps the engine's own statements compiled from one use to the next, for as long as the schema stands.
class StatementCache {
 public:
  explicit StatementCache(sqlite3* connection) : connection_(connection) {}
  StatementCache(const StatementCache&) = delete;
  StatementCache& operator=(const StatementCache&) = delete;
  ~StatementCache() { clear(); }

  /// An idle statement with this text, which is the caller's until given back; or null.
  sqlite3_stmt* take(std::string_view sql);
  void give_back(sqlite3_stmt* statement) noexcept;
  /// SQLite closes no connection that still has statements.
  void clear() noexcept;

  /// Empties the cache if anything has changed that compiled SQL rests on: a table, view or index of any attached
  /// database, by any connection or by a rollback, or a function or collation. Returns a number that changes then.
  std::uint64_t check_schema();

 private:
  struct Idle {
    std::string sql;
    sqlite3_stmt* statement;
  };

  bool witness_is_intact();

  sqlite3* connection_;
  /// The least recently used first.
  std::vector<Idle> idle_;
  sqlite3_stmt* witness_ = nullptr;
  std::uint64_t generation_ = 0;
};

}  // namespace rsmap
