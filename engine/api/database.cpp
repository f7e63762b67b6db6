#include <rsmap/database.hpp>

#include "api/cursor.hpp"
#include "api/session.hpp"
#include "files/csv.hpp"
#include "files/uai/reader.hpp"
#include "functions/functions.hpp"
#include "sql/internal_functions.hpp"
#include "sql/words.hpp"
#include "statements/extended.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

/// Skips white space, comments and empty statements.
std::string_view skip_to_statement(std::string_view sql) {
  std::string_view word = first_word(sql);
  while (word == ";") word = first_word(after(word, sql));
  return sql.substr(word.data() - sql.data());
}

/// Prepares the statement at the front of `rest` and removes it from there. `text` is the string that `rest` ends.
Statement prepare_first(Session& session, std::string_view& rest, const std::shared_ptr<const std::string>& text) {
  if (!is_extended(rest)) return Statement(std::make_unique<Cursor>(session.connection.prepare_first(rest, true)));
  const std::string_view statement = first_statement(rest);
  rest = after(statement, rest);
  const auto work = [&session, statement, text] { return run_extended(session, statement); };
  return Statement(std::make_unique<Cursor>(session.connection, work));
}

std::shared_ptr<const std::string> own_text(const Script& script) {
  if (const size_t zero = script.text.find('\0'); zero != std::string_view::npos) {
    fail("{} is not UTF-8 text: it has a zero byte at offset {}", script.name, zero);
  }
  return std::make_shared<const std::string>(script.text);
}

/// SQLite answers an interrupted write by rolling back the caller's whole transaction, so such a write runs to its end.
int should_stop(void* state) {
  const Session& session = *static_cast<const Session*>(state);
  if (!session.interrupted || session.depth == 0) return 0;
  sqlite3* handle = session.connection.handle();
  for (sqlite3_stmt* query = sqlite3_next_stmt(handle, nullptr); query; query = sqlite3_next_stmt(handle, query)) {
    if (sqlite3_stmt_busy(query) && !sqlite3_stmt_readonly(query)) return sqlite3_get_autocommit(handle);
  }
  return 1;
}

}  // namespace

Database::Database(const std::string& path) : session_(std::make_unique<Session>(*this, path)) {
  constexpr int steps_between_checks = 100000;
  sqlite3_progress_handler(session_->connection.handle(), steps_between_checks, should_stop, session_.get());
  register_internal_functions(session_->connection);
  register_functions(session_->connection);
  add_reader(csv_reader());
  add_reader(uai_reader());
}

Database::Database(Database&& other) noexcept { *this = std::move(other); }

Database& Database::operator=(Database&& other) noexcept {
  session_ = std::move(other.session_);
  if (session_) session_->owner = this;
  return *this;
}

Database::~Database() = default;

void Database::run(const Script& script, const std::function<void(Statement&)>& visit) {
  const Running running(*session_);
  const auto text = own_text(script);
  const Script owned{*text, script.name, script.first_line};
  for (std::string_view rest = skip_to_statement(*text); !rest.empty(); rest = skip_to_statement(rest)) {
    const std::string_view beginning = first_word(rest);
    try {
      if (session_->interrupted) throw Error("interrupted");
      Statement statement = prepare_first(*session_, rest, text);
      visit(statement);
    } catch (const Mistake& mistake) {
      throw Error(point_at(owned, lies_within(mistake.where, *text) ? mistake.where : beginning, mistake.what()));
    } catch (const Error& error) {
      throw Error(point_at(owned, beginning, error.what()));
    }
  }
}

void Database::run(const Script& script) {
  run(script, [](Statement& statement) { statement.finish(); });
}

Result Database::execute(std::string_view sql) {
  Result result;
  run({sql}, [&](Statement& statement) {
    bool has_row = statement.step();
    result = {statement.columns(), {}};
    for (; has_row; has_row = statement.step()) {
      std::vector<Value>& row = result.rows.emplace_back(result.columns.size());
      for (size_t column = 0; column < row.size(); ++column) row[column] = statement.value(static_cast<int>(column));
    }
  });
  return result;
}

Statement Database::prepare(std::string_view sql) {
  const auto text = own_text({sql});
  return locating_mistakes({*text}, [&] {
    std::string_view rest = skip_to_statement(*text);
    Statement statement = prepare_first(*session_, rest, text);
    rest = skip_to_statement(rest);
    if (!rest.empty()) fail_at(first_word(rest), "prepare() takes one statement; execute() takes several");
    return statement;
  });
}

bool Database::is_complete(std::string_view sql) {
  for (std::string_view rest = skip_to_statement(sql); !rest.empty(); rest = skip_to_statement(rest)) {
    rest = after(first_statement(rest), rest);
    if (first_word(rest).empty()) return false;
  }
  return sqlite3_complete(std::string(sql).c_str()) != 0;
}

void Database::add_reader(Reader reader) { session_->readers.push_back(std::move(reader)); }

void Database::on_warning(std::function<void(const std::string&)> handler) {
  session_->on_warning = std::move(handler);
}

void Database::on_progress(std::function<void(const std::string&)> handler) {
  session_->on_progress = std::move(handler);
}

void Database::interrupt() noexcept {
  session_->interrupted = true;
  if (session_->depth == 0) sqlite3_interrupt(session_->connection.handle());
}

void Database::warn(const std::string& message) const {
  if (session_->on_warning) session_->on_warning(message);
}

}  // namespace rsmap
