#pragma once

#include <functional>
#include <map>
#include <memory>
#include <rsmap/statement.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rsmap {

class Database;
struct Session;

/// Statements, and where they came from, for error messages.
struct Script {
  std::string_view text;
  std::string name = "<sql>";
  int first_line = 1;
};

/// What `IMPORT 'path' INTO name WITH (...)` asks of a reader.
struct Import {
  std::string path;
  /// The name after INTO; without one, the file's name less its extension.
  std::string name;
  /// Keyed in lower case. Holds only options that the reader declared.
  std::map<std::string, Value> options;
};

/// Teaches IMPORT a kind of file. `read` runs inside a savepoint, so it may throw at any point.
struct Reader {
  /// In lower case, with the dot: ".csv".
  std::vector<std::string> extensions;
  std::vector<std::string> options;
  std::function<Result(Database&, const Import&)> read;
};

/// A SQLite database that also understands rsmap's statements. Use it from one thread at a time.
class Database {
 public:
  /// Opens the file, creating it if need be. ":memory:" is a database without a file.
  explicit Database(const std::string& path);
  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// Runs every statement in `sql`, and returns the rows of the last.
  Result execute(std::string_view sql);

  /// Hands each statement of the script to `visit`, which runs it. Stops at the first error.
  void run(const Script& script, const std::function<void(Statement&)>& visit);
  /// Runs each statement of the script, ignoring its rows.
  void run(const Script& script);

  /// Prepares a single statement.
  Statement prepare(std::string_view sql);

  /// Whether the text ends with a finished statement, for a prompt that collects lines.
  static bool is_complete(std::string_view sql);

  void add_reader(Reader reader);

  /// Sets where warnings go. By default they are dropped: the library never prints.
  void on_warning(std::function<void(const std::string&)> handler);
  void warn(const std::string& message) const;

  /// Sets who hears, about once a second, how a long statement is getting on.
  void on_progress(std::function<void(const std::string&)> handler);
  /// Makes the running statement fail soon, with nothing changed. Any thread, or a signal handler, may call it.
  void interrupt() noexcept;

 private:
  std::unique_ptr<Session> session_;
};

}  // namespace rsmap
