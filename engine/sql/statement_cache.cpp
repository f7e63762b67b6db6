#include "sql/statement_cache.hpp"

#include <algorithm>

#include "sql/quote.hpp"

namespace rsmap {
namespace {

constexpr size_t most_statements = 128;
constexpr size_t longest_sql = size_t{1} << 15U;

/// Reads the schema of every database. SQLite itself knows best when a statement is out of date, and compiles it again.
/// A schema's version number would not do: after a rollback, another change gets the same one.
sqlite3_stmt* prepare_witness(sqlite3* connection) {
  std::string sql = "SELECT 1 FROM temp.sqlite_schema WHERE 0";
  const auto add_database = [](void* text, int /*count*/, char** row, char** /*names*/) {
    *static_cast<std::string*>(text) += " UNION ALL SELECT 1 FROM " + quote_name(row[1]) + ".sqlite_schema WHERE 0";
    return SQLITE_OK;
  };
  sqlite3_stmt* witness = nullptr;
  if (sqlite3_exec(connection, "PRAGMA database_list", add_database, &sql, nullptr) == SQLITE_OK)
    sqlite3_prepare_v2(connection, sql.c_str(), -1, &witness, nullptr);
  return witness;
}

}  // namespace

sqlite3_stmt* StatementCache::take(std::string_view sql) {
  const auto found = std::find_if(idle_.begin(), idle_.end(), [&](const Idle& idle) { return idle.sql == sql; });
  if (found == idle_.end()) return nullptr;
  sqlite3_stmt* statement = found->statement;
  idle_.erase(found);
  return statement;
}

void StatementCache::give_back(sqlite3_stmt* statement) noexcept {
  const std::string_view sql = sqlite3_sql(statement);
  // A PRAGMA does its work as it is compiled, and an EXPLAIN is never compiled again.
  if (sql.size() > longest_sql || sql.starts_with("PRAGMA") || sql.starts_with("EXPLAIN")) {
    sqlite3_finalize(statement);
    return;
  }
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
  if (idle_.size() == most_statements) {
    sqlite3_finalize(idle_.front().statement);
    idle_.erase(idle_.begin());
  }
  try {
    idle_.push_back({std::string(sql), statement});
  } catch (const std::bad_alloc&) {
    sqlite3_finalize(statement);
  }
}

void StatementCache::clear() noexcept {
  if (idle_.empty() && !witness_) return;
  // Before closing a connection, some applications finalise every statement that SQLite lists, ours too.
  for (sqlite3_stmt* next = sqlite3_next_stmt(connection_, nullptr); next;) {
    sqlite3_stmt* statement = next;
    next = sqlite3_next_stmt(connection_, statement);
    const auto is_this = [&](const Idle& idle) { return idle.statement == statement; };
    if (statement == witness_ || std::any_of(idle_.begin(), idle_.end(), is_this)) sqlite3_finalize(statement);
  }
  idle_.clear();
  witness_ = nullptr;
}

bool StatementCache::witness_is_intact() {
  if (!witness_) return false;
  const bool ran = sqlite3_step(witness_) == SQLITE_DONE;
  sqlite3_reset(witness_);
  return sqlite3_stmt_status(witness_, SQLITE_STMTSTATUS_REPREPARE, 1) == 0 && ran;
}

std::uint64_t StatementCache::check_schema() {
  if (witness_is_intact()) return generation_;
  clear();
  witness_ = prepare_witness(connection_);
  // Its first run makes SQLite read any schema that another connection has changed.
  witness_is_intact();
  return ++generation_;
}

}  // namespace rsmap
