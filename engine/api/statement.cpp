#include <rsmap/statement.hpp>

#include "api/cursor.hpp"
#include "sql/quote.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

Query as_query(const Connection& connection, const Result& result) {
  if (result.rows.empty()) return Query();
  Names columns;
  for (const std::string& name : result.columns) {
    columns.push_back(fmt::format("column{} AS {}", columns.size() + 1, quote_name(name)));
  }
  const std::string row = "(" + join(Names(columns.size(), "?")) + ")";
  Query query = connection.prepare(
      fmt::format("SELECT {} FROM (VALUES {})", join(columns), join(Names(result.rows.size(), row))));
  int index = 0;
  for (const auto& values : result.rows) {
    for (const Value& value : values) query.bind(++index, value);
  }
  return query;
}

const Query& at_column(Cursor& cursor, int column) {
  const int count = sqlite3_data_count(cursor.query().handle());
  if (column < 0 || column >= count) fail("there is no column {} in the current row", column);
  return cursor.query();
}

}  // namespace

bool Cursor::step() {
  if (finished_) return false;
  if (work_ && !started_) query_ = as_query(*connection_, work_());
  started_ = true;
  finished_ = !query_.handle() || !query_.step();
  return !finished_;
}

void Cursor::reset() {
  sqlite3_reset(query_.handle());
  if (work_) query_ = Query();
  started_ = finished_ = false;
}

Statement::Statement(std::unique_ptr<Cursor> cursor) : cursor_(std::move(cursor)) {}
Statement::Statement(Statement&&) noexcept = default;
Statement& Statement::operator=(Statement&&) noexcept = default;
Statement::~Statement() = default;

void Statement::bind(int index, const Value& value) {
  if (!cursor_->query().handle()) fail("only plain SQL takes parameters");
  cursor_->query().bind(index, value);
}

bool Statement::step() { return cursor_->step(); }

void Statement::finish() {
  while (step()) {
  }
}

void Statement::reset() { cursor_->reset(); }
Names Statement::columns() const { return cursor_->query().columns(); }
Value Statement::value(int column) const { return at_column(*cursor_, column).value(column); }
bool Statement::is_null(int column) const { return at_column(*cursor_, column).is_null(column); }
std::int64_t Statement::integer(int column) const { return at_column(*cursor_, column).integer(column); }
double Statement::real(int column) const { return at_column(*cursor_, column).real(column); }
std::string Statement::text(int column) const { return at_column(*cursor_, column).text(column); }

}  // namespace rsmap
