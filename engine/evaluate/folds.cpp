#include "evaluate/folds.hpp"

#include "plan/scope.hpp"
#include "sql/quote.hpp"

namespace rsmap {
namespace {

bool is_split_by(const Table& table, const Node& column) {
  const Names parts = column.names();
  return table.find(parts.back()) >= 0 && (parts.size() == 1 || same_name(parts[0], table.name));
}

void check_split(const Catalog& catalog, const VariablePlan& plan, const Node& column) {
  const Table& table = plan.table;
  const std::string name = column.names().back();
  if (!is_split_by(table, column)) {
    fail_at(column.text, "{} is scored, so FOLDS BY needs a column of {}{}", plan.variable.name(), table.name,
            table.find(name) >= 0 ? fmt::format("; plain {} splits every table that has it", name)
                                  : did_you_mean(name, table.column_names()));
  }
  Resolver resolver(catalog);
  Node& read = resolver.adopt(column);
  resolver.expression(read, resolver.row_of(table));
  resolver.refuse_variables(read, "in FOLDS BY");
}

}  // namespace

std::vector<ScoredVariable> scored_variables(const Catalog& catalog, const std::vector<ModelPlan>& stages,
                                             const Node* scoring) {
  Node clause = scoring ? *scoring : Node{};
  Scope chosen(catalog, scoring ? &clause : nullptr);
  chosen.allow_variables();
  std::vector<ScoredVariable> scored;
  for (const ModelPlan& stage : stages) {
    for (const VariablePlan& plan : stage.variables) {
      if (!plan.hidden.empty()) scored.push_back({plan, chosen.condition(plan.table)});
    }
  }
  chosen.check_all_used();
  return scored;
}

std::vector<Value> fold_values(const Catalog& catalog, const std::vector<ModelPlan>& stages,
                               const std::vector<ScoredVariable>& scored, const Node& column) {
  Names selects;
  const auto select_from = [&](const VariablePlan& plan, const std::string& condition) {
    selects.push_back(fmt::format("SELECT DISTINCT {0} {1} AND {0} IS NOT NULL AND {2}",
                                  quote_name(column.names().back()), plan.rows_in_scope(), condition));
  };
  for (const ScoredVariable& variable : scored) {
    check_split(catalog, variable.plan, column);
    select_from(variable.plan, quote_name(variable.plan.variable.column) + " IS NOT NULL" +
                                   (variable.scoring.empty() ? "" : " AND " + variable.scoring));
  }
  // What steps will insert is not there yet, so any of the first stage's rows may lead to something.
  for (const VariablePlan& plan : stages[0].variables) {
    if (stages.size() > 1 && is_split_by(plan.table, column)) select_from(plan, "1");
  }
  std::vector<Value> values;
  for (auto& row : catalog.connection().prepare(join(selects, " UNION ") + " ORDER BY 1").rows())
    values.push_back(std::move(row[0]));
  return values;
}

}  // namespace rsmap
