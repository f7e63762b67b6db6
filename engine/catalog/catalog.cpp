#include "catalog/catalog.hpp"

#include <array>

#include "catalog/format.hpp"
#include "sql/quote.hpp"
#include "sql/statement_cache.hpp"
#include "sql/table.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

constexpr std::array table_definitions{
    "rs_domain (name TEXT NOT NULL COLLATE NOCASE, position INTEGER NOT NULL, label NOT NULL,\n"
    "  PRIMARY KEY (name, position)) WITHOUT ROWID",
    "rs_variable (table_name TEXT NOT NULL COLLATE NOCASE, column_name TEXT NOT NULL COLLATE NOCASE,\n"
    "  type TEXT NOT NULL, definition TEXT NOT NULL, PRIMARY KEY (table_name, column_name)) WITHOUT ROWID",
    "rs_template (name TEXT PRIMARY KEY NOT NULL COLLATE NOCASE, sql TEXT NOT NULL)",
    "rs_step (name TEXT PRIMARY KEY NOT NULL COLLATE NOCASE, sql TEXT NOT NULL)",
    "rs_step_row (model TEXT COLLATE NOCASE, table_name TEXT COLLATE NOCASE, key TEXT, digest INTEGER NOT NULL,\n"
    "  PRIMARY KEY (model, table_name, key)) WITHOUT ROWID",
    "rs_model (name TEXT PRIMARY KEY NOT NULL COLLATE NOCASE, sql TEXT NOT NULL)",
    "rs_weight (model TEXT NOT NULL COLLATE NOCASE, template TEXT NOT NULL COLLATE NOCASE, labels TEXT NOT NULL,\n"
    "  feature TEXT NOT NULL, value REAL NOT NULL, PRIMARY KEY (model, template, labels, feature)) WITHOUT ROWID",
    "rs_run (model TEXT PRIMARY KEY COLLATE NOCASE, status TEXT, variables INTEGER, cliques INTEGER, sweeps INTEGER,\n"
    "  log_z REAL, log_score REAL, unroll_s REAL, solve_s REAL, write_s REAL, sampling_error REAL)",
    "rs_world (model TEXT COLLATE NOCASE, rank INTEGER, log_score REAL, PRIMARY KEY (model, rank)) WITHOUT ROWID",
    "rs_result (name TEXT PRIMARY KEY COLLATE NOCASE, source TEXT NOT NULL COLLATE NOCASE, columns TEXT NOT NULL)"};

Names variable_types() { return {"domain", "boolean", "candidates", "real"}; }

}  // namespace

std::string Variable::name() const { return readable_name(table) + "." + readable_name(column); }

std::string Variable::create_statement() const {
  std::string range = "BOOLEAN";
  if (type == Type::domain) range = "IN " + readable_name(definition);
  if (type == Type::candidates) range = "IN (" + definition + ")";
  if (type == Type::real) range = definition.empty() ? "REAL" : "REAL START " + definition;
  return fmt::format("CREATE OR REPLACE VARIABLE {} {}", name(), range);
}

Catalog::Catalog(const Connection& connection)
    : connection_(connection),
      schema_generation_(connection.statements().check_schema()),
      has_tables_(has_table(connection, "rs_variable")) {
  refuse_newer_format(connection);
  if (has_tables_) read_variables();
}

void Catalog::create_tables() {
  if (has_tables_) return;
  stamp_format(connection_);
  for (const char* table : table_definitions) connection_.execute(fmt::format("CREATE TABLE IF NOT EXISTS {}", table));
  has_tables_ = true;
}

Names Catalog::domain_names() const {
  return has_tables_ ? connection_.texts("SELECT DISTINCT name FROM rs_domain") : Names{};
}

std::optional<Domain> Catalog::find_domain(std::string_view name) const {
  if (!has_tables_) return std::nullopt;
  Domain domain;
  Query query = connection_.prepare("SELECT name, label FROM rs_domain WHERE name = ? ORDER BY position");
  for (query.with({std::string(name)}); query.step(); domain.labels.push_back(query.value(1)))
    domain.name = query.text(0);
  return domain.labels.empty() ? std::nullopt : std::optional(domain);
}

Domain Catalog::domain(std::string_view name, std::string_view where) const {
  std::optional<Domain> found = find_domain(name);
  if (!found) fail_at(where, "no such domain: {}{}", name, did_you_mean(name, domain_names()));
  return std::move(*found);
}

void Catalog::store(const Domain& domain) {
  create_tables();
  erase_domain(domain.name);
  Query insert = connection_.prepare("INSERT INTO rs_domain VALUES (?, ?, ?)");
  std::int64_t position = 0;
  for (const Value& label : domain.labels) insert.with({domain.name, ++position, label}).run();
}

void Catalog::erase_domain(std::string_view name) {
  connection_.execute("DELETE FROM rs_domain WHERE name = ?", {std::string(name)});
}

void Catalog::read_variables() {
  variables_.clear();
  Query query = connection_.prepare("SELECT table_name, column_name, type, definition FROM rs_variable ORDER BY 1, 2");
  while (query.step()) {
    const int type = find_name(variable_types(), query.text(2));
    if (type < 0) fail("rs_variable holds a variable of the unknown type '{}'", query.text(2));
    variables_.push_back({query.text(0), query.text(1), static_cast<Variable::Type>(type), query.text(3)});
  }
}

int Catalog::find_variable(std::string_view table, std::string_view column) const {
  for (size_t i = 0; i < variables_.size(); ++i) {
    if (same_name(variables_[i].table, table) && same_name(variables_[i].column, column)) return static_cast<int>(i);
  }
  return -1;
}

int Catalog::variable_named_by(const Node& node) const {
  const Names names = node.names();
  const int found = names.size() == 2 ? find_variable(names[0], names[1]) : -1;
  if (found >= 0) return found;
  Names valid;
  for (const Variable& variable : variables_) valid.push_back(variable.name());
  fail_at(node.children[0].text, "no such variable: {}{}", join(names, "."), did_you_mean(join(names, "."), valid));
}

std::vector<Value> Catalog::labels(const Variable& variable) const {
  if (variable.type == Variable::Type::boolean) return {std::int64_t{0}, std::int64_t{1}};
  return variable.type == Variable::Type::domain ? domain(variable.definition).labels : std::vector<Value>{};
}

void Catalog::store(const Variable& variable) {
  create_tables();
  const std::string type = variable_types()[static_cast<size_t>(variable.type)];
  connection_.execute("REPLACE INTO rs_variable VALUES (?, ?, ?, ?)",
                      {variable.table, variable.column, type, variable.definition});
  read_variables();
}

void Catalog::erase(const Variable& variable) {
  connection_.execute("DELETE FROM rs_variable WHERE table_name = ? AND column_name = ?",
                      {variable.table, variable.column});
  read_variables();
}

std::vector<Definition> Catalog::definitions(std::string_view kind) const {
  std::vector<Definition> result;
  if (!has_tables_) return result;
  Query query = connection_.prepare(fmt::format("SELECT name, sql FROM rs_{} ORDER BY name", kind));
  while (query.step()) result.push_back({query.text(0), query.text(1)});
  return result;
}

std::optional<Definition> Catalog::find(std::string_view kind, std::string_view name) const {
  if (!has_tables_) return std::nullopt;
  Query query = connection_.prepare(fmt::format("SELECT name, sql FROM rs_{} WHERE name = ?", kind));
  if (!query.with({std::string(name)}).step()) return std::nullopt;
  return Definition{query.text(0), query.text(1)};
}

Definition Catalog::definition(std::string_view kind, std::string_view name, std::string_view where) const {
  if (std::optional<Definition> found = find(kind, name)) return std::move(*found);
  Names valid;
  for (const Definition& other : definitions(kind)) valid.push_back(other.name);
  fail_at(where, "no such {}: {}{}", kind, name, did_you_mean(name, valid));
}

void Catalog::store(std::string_view kind, const Definition& definition) {
  create_tables();
  connection_.execute(fmt::format("REPLACE INTO rs_{} VALUES (?, ?)", kind), {definition.name, definition.sql});
}

void Catalog::erase(std::string_view kind, std::string_view name) {
  connection_.execute(fmt::format("DELETE FROM rs_{} WHERE name = ?", kind), {std::string(name)});
}

}  // namespace rsmap
