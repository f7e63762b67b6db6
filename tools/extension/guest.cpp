#include "guest.hpp"

#include "json.hpp"
#include "sql/statement_cache.hpp"
#include "support/mistake.hpp"

namespace rsmap::extension {

Guest::Guest(sqlite3* connection) : database_(connection) {
  database_.on_warning([this](const std::string& message) { warnings_.push_back(message); });
  database_.cancel_when([this] { return host_has_interrupted(); });
}

void Guest::settle() {
  session_of(database_).leave = nullptr;
  keep_or_drop_statements();
}

/// After sqlite3_interrupt(), every statement fails until the one that called rsmap() has ended.
bool Guest::host_has_interrupted() {
  return std::this_thread::get_id() == caller_ &&
         sqlite3_exec(database_.handle(), "SELECT 1", nullptr, nullptr, nullptr) == SQLITE_INTERRUPT;
}

void Guest::set_connected(bool connected) {
  is_connected_ = connected;
  if (!connected) session_of(database_).connection.statements().clear();
}

void Guest::keep_or_drop_statements() {
  if (!is_connected_) sqlite3_exec(database_.handle(), "SELECT * FROM rsmap_warnings", nullptr, nullptr, nullptr);
  set_connected(is_connected_);
}

Result Guest::run(const std::string& statements, const std::vector<Value>& arguments) {
  Result result;
  database_.run({statements}, [&](Statement& statement) {
    const int count = statement.parameter_count();
    if (count >= std::ssize(arguments)) fail("there are {} parameters, and {} values", count, arguments.size() - 1);
    for (int index = 1; index <= count; ++index) statement.bind(index, arguments[index]);
    result = statement.result();
  });
  return result;
}

Value Guest::call(const std::vector<Value>& arguments) {
  const auto* statements = arguments.empty() ? nullptr : std::get_if<std::string>(arguments.data());
  if (!statements) fail("the first argument must be text: the statements to run");
  const Session& session = session_of(database_);
  if (session.depth > 0) fail("it cannot be called from within itself");
  for (sqlite3_stmt* query = nullptr; (query = sqlite3_next_stmt(database_.handle(), query));) {
    if (sqlite3_stmt_busy(query) && !sqlite3_stmt_readonly(query))
      fail("it cannot run while a write is under way: call it as a bare SELECT rsmap(...)");
  }
  warnings_.clear();
  caller_ = std::this_thread::get_id();
  const std::unique_ptr<Guest, void (*)(Guest*)> at_exit(this, [](Guest* guest) { guest->keep_or_drop_statements(); });
  const Result result = run(*statements, arguments);
  return result.columns.empty() ? Value() : rows_as_json(result);
}

}  // namespace rsmap::extension
