#include "warm/row_by_row.hpp"

#include <fmt/core.h>

#include "parse/parser.hpp"
#include "warm/cannot_reuse.hpp"
#include "warm/change_log.hpp"

namespace rsmap {
namespace {

bool is_pure_function(const Connection& connection, const Node& call) {
  // SQLite calls these deterministic, though they may read the clock.
  static const Names of_time{"date", "time", "datetime", "julianday", "strftime", "unixepoch", "timediff"};
  const std::string name = lower(call.content());
  if (name == "feature") return true;
  return find_name(of_time, name) < 0 &&
         !connection
              .prepare(
                  "SELECT 1 FROM pragma_function_list WHERE name = ? AND narg IN (-1, ?) "
                  "AND (type <> 's' OR flags & ? = 0)")
              .with({name, std::int64_t{call.has("*") ? 0 : std::ssize(arguments(call))},
                     std::int64_t{SQLITE_DETERMINISTIC}})
              .step();
}

/// What makes an expression depend on more than its own row, or nothing.
std::string obstacle(const Connection& connection, const Node& node) {
  if (node.kind == Kind::select || (node.kind == Kind::predicate && node.find(Kind::table))) return "a subquery";
  if (node.kind == Kind::over) return "a window";
  if (node.kind == Kind::literal && same_name(node.text.substr(0, 8), "CURRENT_")) return std::string(node.text);
  if (node.kind == Kind::call && !is_pure_function(connection, node)) return node.content() + "()";
  return {};
}

void require_pure_parts(const Connection& connection, const Node& node, const std::string& owner) {
  for (const Node& child : node.children) {
    if (const std::string found = obstacle(connection, child); !found.empty())
      throw CannotReuse(fmt::format("{} has {}", owner, found));
    require_pure_parts(connection, child, owner);
  }
}

}  // namespace

void require_row_by_row(const Connection& connection, const Node& statement, const ModelPlan& plan) {
  for (const VariablePlan& variable : plan.variables) {
    if (variable.is_real()) throw CannotReuse(variable.variable.name() + " is REAL");
    if (variable.labels.empty()) throw CannotReuse(variable.variable.name() + " has candidates");
    if (!variable.table.key_is_rowid) throw CannotReuse(variable.table.name + " has no INTEGER PRIMARY KEY");
  }
  require_pure_parts(connection, statement, "the statement");
  for (const TemplatePlan& planned : plan.templates) {
    const std::string owner = "template " + planned.name;
    if (!planned.backend.name.empty()) throw CannotReuse(owner + " names a backend");
    require_pure_parts(connection, *parse_statement(*planned.definition).find(Kind::select), owner);
  }
}

void require_plain_table(const Connection& connection, const Table& table) {
  const auto finds = [&](const char* sql) { return connection.prepare(sql).with({table.name}).step(); };
  if (table.schema != "main" || table.find("_rowid_") >= 0 ||
      !finds(
          "SELECT 1 FROM pragma_table_list(?) WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'"))
    throw CannotReuse(table.name + " is no ordinary table of the main database");
  if (is_catalog_table(table.name) ||
      finds("SELECT 1 FROM main.rs_result "
            "WHERE name = ?1 OR name IN (SELECT `table` FROM pragma_foreign_key_list(?1, 'main'))"))
    throw CannotReuse("INFER may change " + table.name);
}

void require_no_result_triggers(const Connection& connection) {
  const Names tables = connection.texts(
      "SELECT tbl_name FROM (SELECT * FROM main.sqlite_schema UNION ALL SELECT * FROM temp.sqlite_schema) "
      "WHERE type = 'trigger' AND tbl_name COLLATE NOCASE IN "
      "(SELECT name FROM main.rs_result UNION ALL VALUES ('rs_run'), ('rs_world'))");
  if (!tables.empty()) throw CannotReuse(tables[0] + " has a trigger");
}

}  // namespace rsmap
