#include "plan/scope.hpp"

#include "sql/quote.hpp"

namespace rsmap {

Scope::Scope(const Catalog& catalog, Node* where, const Node* narrower) : unscoped_(catalog) {
  if (narrower) conjuncts_.push_back({narrower});
  if (!where) return;
  for (const Node* node : conjuncts(where->children[0])) conjuncts_.push_back({node});
}

std::string Scope::visible_columns(const Table& table) const {
  if (concealed_.empty() || table.schema != "main") return "*";
  Names items;
  bool conceals_any = false;
  for (int position = 0; position < std::ssize(table.columns); ++position) {
    const Column& column = table.columns[position];
    Names hidden;
    for (const int source : column.generated ? table.sources_of(position) : std::vector{position}) {
      const auto found = concealed_.find(unscoped_.catalog().find_variable(table.name, table.columns[source].name));
      if (found != concealed_.end()) hidden.push_back(found->second);
    }
    conceals_any = conceals_any || !hidden.empty();
    // Unlike CASE, a subquery keeps the column's affinity.
    items.push_back(hidden.empty() ? quote_name(column.name)
                                   : fmt::format("(SELECT {0} WHERE ({1}) IS NOT TRUE) COLLATE {2} AS {0}",
                                                 quote_name(column.name), join(hidden, " OR "),
                                                 quote_name(column.comparing.collation)));
  }
  return conceals_any ? join(items) : "*";
}

const std::string& Scope::condition(const Table& table) {
  const auto [entry, is_new] = conditions_.try_emplace(table.qualified_name());
  if (!is_new || conjuncts_.empty()) return entry->second;
  tables_.push_back(table.name);
  for (const Column& column : table.columns) columns_.push_back(column.name);

  Names applying;
  for (Conjunct& conjunct : conjuncts_) {
    Node& attempt = attempts_.emplace_back(*conjunct.node);
    try {
      unscoped_.expression(attempt, unscoped_.row_of(table));
    } catch (const UnknownColumn& unknown) {
      conjunct.failures.push_back(unknown);
      continue;
    }
    if (!allows_variables_) unscoped_.refuse_variables(attempt, "in a scope; HIDING takes such a condition");
    applying.push_back("(" + attempt.sql() + ")");
    conjunct.used = true;
  }
  return entry->second = join(applying, " AND ");
}

void Scope::check_all_used() const {
  for (const Conjunct& conjunct : conjuncts_) {
    if (conjunct.used) continue;
    for (const UnknownColumn& failure : conjunct.failures) {
      if (find_name(columns_, failure.name) >= 0) continue;
      fail_at(failure.where, "no table of the model has the column {}{}", failure.name,
              did_you_mean(failure.name, columns_));
    }
    fail_at(conjunct.node->text, "this condition must be about one of the model's tables, by its own name: {}",
            join(tables_));
  }
}

}  // namespace rsmap
