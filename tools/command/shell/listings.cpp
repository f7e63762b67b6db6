#include <fmt/core.h>

#include "numbers.hpp"
#include "output/values.hpp"
#include "shell/dot_commands.hpp"
#include "shell/keywords.hpp"
#include "sql/quote.hpp"
#include "sql/words.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

/// True of a table that matches ?1; without a pattern, of all but SQLite's and rsmap's own.
constexpr std::string_view is_wanted = "iif(?1 IS NULL, {0} NOT GLOB 'sqlite_*' AND {0} NOT GLOB 'rs_*', {0} LIKE ?1)";

std::string wanted(std::string_view column) { return fmt::format(is_wanted, column); }

Value pattern_in(const Names& arguments) { return arguments.empty() ? Value(nullptr) : unquoted(arguments[0]); }
Value like(const Names& arguments) { return arguments.empty() ? "%" : unquoted(arguments[0]); }

void print_names(Names names) {
  for (std::string& name : names) name = printable(name);
  write_output(in_columns(names, output_terminal().width));
}

void print_statements(const Names& statements) {
  const Terminal terminal = output_terminal();
  for (const std::string& sql : statements) write_output(highlighted(sql + ";", terminal) + '\n');
}

/// Says so if there is nothing to list.
bool has_any(Shell& shell, std::string_view kind, std::string_view remedy) {
  const bool any = shell.has_catalog() && !shell.texts(fmt::format("SELECT 1 FROM rs_{} LIMIT 1", kind)).empty();
  if (!any) print_diagnostic(fmt::format("There are no {}s yet: {}.", kind, remedy));
  return any;
}

/// What follows AS in a CREATE MODEL.
std::string_view body_of(std::string_view sql) { return trim(after(find_word(sql, "AS"), sql)); }

constexpr std::string_view domain_labels =
    "(SELECT group_concat(quote(label), ', ') FROM (SELECT label FROM rs_domain WHERE name = {} ORDER BY position))";

Names variable_statements(Shell& shell, const Value& pattern) {
  Names statements;
  for (const auto& [name, labels] : shell.database().query<std::string, std::string>(
           fmt::format("SELECT DISTINCT name, {} FROM rs_domain d WHERE name LIKE ?1 OR name IN "
                       "(SELECT definition FROM rs_variable WHERE type = 'domain' AND table_name LIKE ?1)",
                       fmt::format(domain_labels, "d.name")),
           pattern))
    statements.push_back(fmt::format("CREATE DOMAIN {} AS ({})", readable_name(name), labels));
  for (const auto& [table, column, type, definition] :
       shell.database().query<std::string, std::string, std::string, std::string>(
           "SELECT table_name, column_name, type, definition FROM rs_variable WHERE table_name LIKE ?", pattern)) {
    const std::string range = type == "domain"       ? "IN " + readable_name(definition)
                              : type == "candidates" ? "IN (" + definition + ")"
                              : type == "boolean"    ? "BOOLEAN"
                                                     : "REAL" + (definition.empty() ? "" : " START " + definition);
    statements.push_back(fmt::format("CREATE VARIABLE {}.{} {}", readable_name(table), readable_name(column), range));
  }
  return statements;
}

}  // namespace

void dot_tables(Shell& shell, const Names& arguments) {
  print_names(shell.texts("SELECT iif(schema = 'main', '', schema || '.') || name FROM pragma_table_list WHERE " +
                              wanted("name") + " ORDER BY schema <> 'main', 1",
                          {pattern_in(arguments)}));
}

void dot_indexes(Shell& shell, const Names& arguments) {
  print_names(
      shell.texts("SELECT name FROM sqlite_schema WHERE type = 'index' AND " + wanted("tbl_name") + " ORDER BY 1",
                  {pattern_in(arguments)}));
}

void dot_schema(Shell& shell, const Names& arguments) {
  for (const std::string& schema : shell.texts("SELECT name FROM pragma_database_list")) {
    print_statements(shell.texts(fmt::format("SELECT sql FROM {}.sqlite_schema WHERE sql IS NOT NULL AND {}",
                                             quote_name(schema), wanted("tbl_name")),
                                 {pattern_in(arguments)}));
  }
  if (!shell.has_catalog()) return;
  print_statements(variable_statements(shell, like(arguments)));
  for (const char* kind : {"template", "step", "model"})
    print_statements(shell.texts(fmt::format("SELECT sql FROM rs_{} WHERE name LIKE ?", kind), {like(arguments)}));
}

void dot_models(Shell& shell, const Names& arguments) {
  if (!has_any(shell, "model", "CREATE MODEL groups templates")) return;
  // Each body goes in as a value, on one line.
  Names rows{"(NULL, NULL)"};
  std::vector<Value> values;
  for (const auto& [name, sql] : shell.database().query<std::string, std::string>(
           "SELECT name, sql FROM rs_model WHERE name LIKE ?", like(arguments))) {
    std::string body;
    for (const char byte : body_of(sql)) {
      const bool is_blank = std::isspace(static_cast<unsigned char>(byte)) != 0;
      if (!is_blank || !body.ends_with(' ')) body += is_blank ? ' ' : byte;
    }
    rows.emplace_back("(?, ?)");
    values.insert(values.end(), {name, body});
  }
  shell.show(fmt::format("SELECT column1 AS model, column2 AS templates, "
                         "(SELECT count(*) FROM rs_weight w WHERE w.model = column1) AS weights, "
                         "status AS latest_run, variables, cliques "
                         "FROM (VALUES {}) LEFT JOIN rs_run r ON r.model = column1 WHERE column1 NOTNULL ORDER BY 1",
                         join(rows)),
             values);
}

void dot_templates(Shell& shell, const Names& arguments) {
  if (!has_any(shell, "template", "CREATE TEMPLATE says how variables depend on the data")) return;
  const Names model = shell.texts("SELECT sql FROM rs_model WHERE name = ?", {pattern_in(arguments)});
  Names statements;
  for (const auto& [name, sql, matches] : shell.database().query<std::string, std::string, bool>(
           "SELECT name, sql, name LIKE ? FROM rs_template", like(arguments))) {
    if (matches || (!model.empty() && !find_word(body_of(model[0]), name).empty())) statements.push_back(sql);
  }
  print_statements(statements);
}

void dot_variables(Shell& shell, const Names& arguments) {
  if (!has_any(shell, "variable", "CREATE VARIABLE marks a column as unknown")) return;
  Names selects{"SELECT NULL AS variable, NULL AS labels, NULL AS known, NULL AS unknown WHERE 0"};
  for (const auto& [table, column, labels] : shell.database().query<std::string, std::string, std::string>(
           fmt::format(
               "SELECT table_name, column_name, CASE type WHEN 'domain' THEN {} WHEN 'candidates' THEN definition "
               "ELSE upper(type) END FROM rs_variable v WHERE (table_name LIKE ?1 OR table_name || '.' || "
               "column_name LIKE ?1) AND column_name IN (SELECT name FROM pragma_table_info(v.table_name))",
               fmt::format(domain_labels, "v.definition")),
           like(arguments))) {
    selects.push_back(fmt::format("SELECT {0}, {1}, count({2}), count(*) - count({2}) FROM {3}",
                                  literal(fmt::format("{}.{}", table, column)), literal(labels), quote_name(column),
                                  quote_name(table)));
  }
  shell.show(join(selects, " UNION ALL "));
}

void dot_weights(Shell& shell, const Names& arguments) {
  constexpr size_t usual_count = 20;
  if (!has_any(shell, "weight", "LEARN finds them")) return;
  Names words = arguments;
  size_t count = usual_count;
  if (words.size() == 2 || (words.size() == 1 && parse_number<int>(words[0]))) {
    count = count_argument(words.back());
    words.pop_back();
  }
  const std::string matching = "FROM rs_weight WHERE model LIKE ?1 OR template LIKE ?1";
  if (!words.empty() && shell.texts("SELECT 1 " + matching + " LIMIT 1", {like(words)}).empty()) {
    const Names names = shell.texts("SELECT model FROM rs_weight UNION SELECT template FROM rs_weight");
    throw Error(fmt::format("{} is no model or template with weights{}", words[0], did_you_mean(words[0], names)));
  }
  shell.show(
      "SELECT model, template, labels, feature, value " + matching + " ORDER BY abs(value) DESC, 1, 2, 3, 4 LIMIT ?2",
      {like(words), static_cast<std::int64_t>(count)});
}

}  // namespace rsmap::command
