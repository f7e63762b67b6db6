#pragma once

#include <filesystem>
#include <list>
#include <rsmap/database.hpp>

#include "output/formats.hpp"
#include "scratch_copy.hpp"
#include "shell/parameters.hpp"

namespace rsmap::command {

/// Statements and dot commands, and where they came from.
struct Source {
  /// The path of a file, or a word in angle brackets.
  std::string name;
  std::string text;
  bool is_file = false;
};

/// What .quit throws, through any files that are being read.
struct Quit {
  int status;
};

/// Runs query files, piped input and what is typed at the prompt, all alike.
class Shell {
 public:
  /// With `checks_only`, it works on copies of the databases, runs no query or model, and prints and writes nothing.
  Shell(const std::string& path, bool checks_only);

  /// Stops at the first error.
  void run(const Source& source);
  /// Runs a file. Within another, a relative path starts from that one's folder.
  void include(const std::string& path);
  /// Goes on with another database. If that cannot be opened, the present one stays.
  void open(const std::string& path);
  /// Sends the output to a file, or with an empty path to standard output. `once` is for the next result alone.
  void redirect(const std::string& path, bool once);

  /// Prints the rows of a statement in the present format.
  void show(const std::string& sql, const std::vector<Value>& values = {});
  Result query(const std::string& sql, const std::vector<Value>& values = {});
  /// The first column of each row, as text.
  Names texts(const std::string& sql, const std::vector<Value>& values = {});
  /// Whether rsmap's own tables exist.
  bool has_catalog();

  Database& database() { return database_; }
  [[nodiscard]] bool checks_only() const { return checks_only_; }
  [[nodiscard]] std::int64_t statement_count() const { return statement_count_; }

  PrintSettings printing;
  NamedParameters parameters;
  bool shows_time = false;

 private:
  void run_statements(const Script& script);
  void run_command(const Script& line);
  void check(Statement& statement);
  void attach_copy(std::string_view sql);
  Database opened(const std::string& path);
  Statement prepared(const std::string& sql, const std::vector<Value>& values);

  bool checks_only_;
  std::list<ScratchCopy> copies_;
  Database database_;
  /// The sources under way, the outermost first.
  std::vector<const Source*> sources_;
  bool redirects_once_ = false;
  std::int64_t statement_count_ = 0;
};

}  // namespace rsmap::command
