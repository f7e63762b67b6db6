#pragma once

#include <sqlite3.h>

#include <memory>
#include <rsmap/value.hpp>
#include <string_view>

#include "support/text.hpp"

namespace rsmap {

class StatementCache;
struct CustomBackend;

Value to_value(sqlite3_value* value);
std::string_view text_of(sqlite3_value* value);

/// A prepared SQLite statement. Every failure throws.
class Query {
 public:
  /// The statement ends up in `cache`, if there is one.
  explicit Query(sqlite3_stmt* handle = nullptr, StatementCache* cache = nullptr) : handle_(handle, Release{cache}) {}

  void bind(int index, const Value& value);
  /// Rewinds, then binds `values` to the parameters in order.
  Query& with(const std::vector<Value>& values);
  bool step() {
    const int status = sqlite3_step(handle());
    if (status != SQLITE_ROW && status != SQLITE_DONE) throw_failure();
    return status == SQLITE_ROW;
  }
  /// Runs to the end and rewinds.
  void run();
  std::vector<std::vector<Value>> rows();

  [[nodiscard]] Names columns() const;
  [[nodiscard]] sqlite3_value* raw(int column) const { return sqlite3_column_value(handle(), column); }
  [[nodiscard]] Value value(int column) const { return to_value(raw(column)); }
  [[nodiscard]] bool is_null(int column) const { return sqlite3_column_type(handle(), column) == SQLITE_NULL; }
  [[nodiscard]] std::int64_t integer(int column) const { return sqlite3_column_int64(handle(), column); }
  [[nodiscard]] double real(int column) const { return sqlite3_column_double(handle(), column); }
  [[nodiscard]] std::string text(int column) const { return std::string(text_of(raw(column))); }
  [[nodiscard]] sqlite3_stmt* handle() const { return handle_.get(); }

 private:
  struct Release {
    StatementCache* cache;
    void operator()(sqlite3_stmt* statement) const noexcept;
  };

  [[noreturn]] void throw_failure() const;

  std::unique_ptr<sqlite3_stmt, Release> handle_;
};

/// An open SQLite database.
class Connection {
 public:
  explicit Connection(const std::string& path);
  /// Borrows the application's, and leaves it open.
  explicit Connection(sqlite3* borrowed);
  Connection(Connection&&) noexcept;
  ~Connection();

  /// Prepares the first statement of `sql` and removes it from there. SQLite's complaints become Mistakes in `sql`.
  /// `terminated` says that a zero byte follows `sql`, which spares SQLite a copy of all that is left.
  Query prepare_first(std::string_view& sql, bool terminated = false) const;
  /// Prepares a statement that the engine wrote, so its errors have no position worth showing. It is compiled once
  /// and kept, so the Query must not outlive the connection.
  [[nodiscard]] Query prepare(std::string_view sql) const;
  void execute(std::string_view sql, const std::vector<Value>& parameters = {}) const;
  /// The first column of every row, as text.
  [[nodiscard]] Names texts(std::string_view sql, const std::vector<Value>& parameters = {}) const;
  [[nodiscard]] sqlite3* handle() const { return handle_.get(); }
  [[nodiscard]] bool is_borrowed() const { return is_borrowed_; }
  [[nodiscard]] StatementCache& statements() const { return *statements_; }

  /// The application's own. Like its functions, they are known to one connection.
  std::vector<std::shared_ptr<const CustomBackend>> backends;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_{nullptr, sqlite3_close_v2};
  bool is_borrowed_ = false;
  std::unique_ptr<StatementCache> statements_;
};

/// Undoes everything since its construction, unless released. Nests in the caller's transaction.
class Savepoint {
 public:
  /// `to_write` takes the write lock at once. SQLite waits for that only if nothing has been read yet.
  explicit Savepoint(const Connection& connection, bool to_write = false);
  Savepoint(const Savepoint&) = delete;
  Savepoint& operator=(const Savepoint&) = delete;
  ~Savepoint();
  void release();

 private:
  const Connection& connection_;
  bool outermost_;
  bool released_ = false;
};

}  // namespace rsmap
