#include "files/csv.hpp"

#include "files/csv/table.hpp"
#include "files/csv/text_file.hpp"
#include "sql/quote.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace csv {
namespace {

std::int64_t insert_rows(Database& database, const std::string& table, const Target& target, const Layout& layout,
                         const Options& options) {
  Names names;
  for (const Column& column : target.columns) names.push_back(column.name);
  Statement insert = database.prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", quote_name(table),
                                                  quote_names(names), join(Names(names.size(), "?"))));
  std::int64_t count = 0;
  for (RowReader row(layout); row.next_row(); ++count) {
    insert.reset();
    int parameter = 0;
    for (const Column& column : target.columns) {
      const Value value = value_of(column, row, options);
      // SQLite would make up an integer key rather than refuse it.
      if (options.key && std::holds_alternative<std::nullptr_t>(value) && find_name(target.key, column.name) >= 0) {
        row.fail_here(fmt::format("the key column '{}' is empty", column.name));
      }
      insert.bind(++parameter, value);
    }
    try {
      insert.finish();
    } catch (const Error& error) {
      row.fail_here(fmt::format("cannot insert {}: {}", shown(row.from_here().first_line()), error.what()));
    }
  }
  return count;
}

std::string describe_key(const Target& target, const Layout& layout) {
  const bool added = target.created && !target.key.empty() && find_name(layout.names, target.key.front()) < 0;
  return join(target.key) + (added ? " (added: numbers the rows)" : "");
}

Result import_file(Database& database, const Import& request) {
  const Options options(request);
  const std::string text = read_text_file(request.path, options.encoding);
  const Layout layout = find_layout({request.path, text}, options);
  if (!layout.warning.empty()) database.warn(layout.warning);
  const Target target = prepare_table(database, request.name, layout, options);
  const std::int64_t count = insert_rows(database, request.name, target, layout, options);
  return {{"table", "rows", "key"}, {{request.name, count, describe_key(target, layout)}}};
}

}  // namespace
}  // namespace csv

Reader csv_reader() { return {{".csv", ".tsv"}, csv::Options::names(), csv::import_file}; }

}  // namespace rsmap
