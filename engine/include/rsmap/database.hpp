#pragma once

#include <rsmap/backend.hpp>
#include <rsmap/function.hpp>
#include <rsmap/reader.hpp>
#include <rsmap/script.hpp>
#include <rsmap/statement.hpp>

struct sqlite3;

namespace rsmap {

struct Session;

/// Whose the hooks of an adopted connection are.
enum class Hooks {
  /// The application's. No INFER is warm, and only sqlite3_interrupt() stops a query that is slow to give a row.
  kept,
  /// rsmap may set the progress handler, the preupdate hook and the authorizer. It clears them when it leaves.
  lent,
};

/// A SQLite database that also understands rsmap's statements. One thread at a time may use it and its Statements;
/// any may call interrupt(). Different Databases may run at once, on the same file too.
class Database {
 public:
  /// Opens the file, creating it if need be. ":memory:" is a database without a file; "file:" begins a SQLite URI.
  explicit Database(const std::string& path);
  /// Adopts the application's connection, whose settings and functions stay as they are. Destroy the Database before
  /// closing the connection.
  explicit Database(sqlite3* connection, Hooks hooks = Hooks::kept);
  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// Runs every statement in `sql`, and returns the rows of the last.
  Result execute(std::string_view sql);
  /// Runs a single statement with values for its parameters.
  template <class First, class... Rest>
  Result execute(std::string_view sql, const First& first, const Rest&... rest) {
    return prepare(sql).with(first, rest...).result();
  }
  /// The same, with a C++ type for each column: `for (auto [id, p] : database.query<int, double>(sql, "room"))`.
  template <class... Types, class... Values>
  std::vector<std::tuple<Types...>> query(std::string_view sql, const Values&... values) {
    return prepare(sql).with(values...).template rows<Types...>();
  }

  /// Hands each statement of the script to `visit`, which binds and runs it. Stops at the first error.
  void run(const Script& script, const std::function<void(Statement&)>& visit);
  /// Runs each statement of the script, ignoring its rows.
  void run(const Script& script);

  /// Prepares a single statement.
  Statement prepare(std::string_view sql);

  /// Whether the text ends with a finished statement, for a prompt that collects lines.
  static bool is_complete(std::string_view sql);

  /// While this is on, INFER, LEARN, EVALUATE and EXPORT are planned and their options checked, and INFER creates its
  /// result tables if need be, but nothing is unrolled, solved or exported. Other statements run as ever.
  void check_only(bool on);

  [[nodiscard]] bool in_transaction() const;
  /// How many rows the latest INSERT, UPDATE or DELETE changed.
  [[nodiscard]] std::int64_t changes() const;
  [[nodiscard]] std::int64_t last_insert_rowid() const;
  /// For SQLite's own API.
  [[nodiscard]] sqlite3* handle() const;

  /// Each of these belongs to this Database alone, and replaces an earlier one of its name or extension.
  void add_reader(Reader reader);
  void add_backend(CustomBackend backend);
  void add_function(SqlFunction function);
  /// Takes the types from the function's signature. A NULL gives NULL, unless its argument is optional or a Value.
  template <class Callable>
  void add_function(std::string name, Callable callable) {
    add_function(detail::typed_function(std::move(name), std::function(std::move(callable))));
  }

  /// Sets where warnings go. By default they are dropped: the library never prints. Returns the previous handler.
  std::function<void(const std::string&)> on_warning(std::function<void(const std::string&)> handler);
  void warn(const std::string& message) const;

  /// Sets who hears, about once a second, how a long statement is getting on.
  void on_progress(std::function<void(const std::string&)> handler);
  /// Makes the running statement fail soon, with nothing changed. Any thread, or a signal handler, may call it.
  void interrupt() noexcept;
  /// Sets who is asked, every few milliseconds of a statement, whether to interrupt it. Any of the statement's threads
  /// may ask, but never two at once. It must not use the Database.
  void cancel_when(std::function<bool()> condition);

 private:
  friend Session& session_of(Database& database);

  std::unique_ptr<Session> session_;
};

/// The library's version: "0.1.0".
const char* version();

}  // namespace rsmap
