#include "plan/model_planner.hpp"

#include <algorithm>

#include "parse/parser.hpp"
#include "plan/outline.hpp"
#include "plan/step_planner.hpp"
#include "plan/template_planner.hpp"
#include "sql/quote.hpp"

namespace rsmap {
namespace {

VariablePlan plan_variable(Resolver& resolver, const Variable& variable, std::string_view where) {
  const Table& table = resolver.table(variable.table, "main", where);
  check_variable(table, variable, where);
  const Catalog& catalog = resolver.catalog();
  VariablePlan plan{catalog.find_variable(variable.table, variable.column), variable, table,
                    table.find(variable.column), catalog.labels(variable)};
  if (variable.type == Variable::Type::candidates || (plan.is_real() && !variable.definition.empty())) {
    const auto plan_per_row = plan.is_real() ? plan_start : plan_candidates;
    plan.per_row = locating_mistakes({variable.definition, "variable " + variable.name()},
                                     [&] { return plan_per_row(resolver, table, variable.definition); });
  }
  return plan;
}

/// For each variable that HIDING names, by position in the catalog, the condition on its rows.
using Hidden = std::map<int, std::string>;

Hidden plan_hiding(const Catalog& catalog, Node* hiding) {
  Hidden conditions;
  Resolver unscoped(catalog);
  for (Node* hidden : hiding ? hiding->all(Kind::hidden) : std::vector<Node*>{}) {
    const int index = catalog.variable_named_by(*hidden);
    Node* where = hidden->find(Kind::where);
    if (where)
      unscoped.expression(*where,
                          unscoped.row_of(unscoped.table(catalog.variables()[index].table, "main", hidden->text)));
    std::string& condition = conditions[index];
    condition += fmt::format("{}({})", condition.empty() ? "" : " OR ", where ? where->children[0].sql() : "1");
  }
  return conditions;
}

void refuse_unread(const Catalog& catalog, const Node& hiding, const Hidden& unread, const Definition& model) {
  for (const Node& hidden : hiding.children) {
    if (const int index = catalog.variable_named_by(hidden); unread.contains(index))
      fail_at(hidden.text, "no template of {} reads {}", model.name, catalog.variables()[index].name());
  }
}

/// A cell is hidden from every step up to the first stage that reads it, and from that stage, which takes its variable
/// out of `hidden`. After that it has a hypothesis' label.
ModelPlan plan_stage(Resolver& resolver, Scope& scope, const Outline::Stage& outline, const Definition& model,
                     Hidden& hidden, std::string_view where) {
  const Catalog& catalog = resolver.catalog();
  ModelPlan stage{model.name};
  scope.conceal(hidden);
  for (const std::string& name : outline.steps) {
    const Definition step = catalog.definition(Catalog::steps, name, where);
    for (InsertPlan& insert :
         locating_mistakes({step.sql, "step " + name}, [&] { return plan_step(catalog, scope, step.sql); }))
      stage.inserts.push_back(std::move(insert));
  }
  scope.conceal({});
  std::map<int, bool> joined_through_candidates;
  for (const std::string& name : outline.templates) {
    stage.templates.push_back(plan_stored_template(resolver, catalog.definition(Catalog::templates, name, where)));
    for (const Branch& branch : stage.templates.back().branches) {
      for (const Slot& slot : branch.variable_slots()) joined_through_candidates[slot.variable] |= slot.candidate >= 0;
    }
  }
  for (const auto& [index, joined] : joined_through_candidates) {
    VariablePlan& plan = stage.variables.emplace_back(plan_variable(resolver, catalog.variables()[index], where));
    plan.in_scope = scope.condition(resolver.table(plan.table.name, "main", where));
    if (auto entry = hidden.extract(index)) plan.hidden = std::move(entry.mapped());
    if (joined) plan.candidate_table = candidate_table_name(plan.table, plan.table.columns[plan.column]);
  }
  return stage;
}

}  // namespace

std::vector<Slot> Branch::variable_slots() const {
  std::vector<Slot> result = members ? members->slots : std::vector<Slot>{};
  std::copy_if(slots.begin(), slots.end(), std::back_inserter(result),
               [](const Slot& slot) { return slot.variable >= 0; });
  return result;
}

std::string VariablePlan::rows_in_scope() const {
  return fmt::format("FROM {} WHERE {}", table.qualified_name(), in_scope.empty() ? "1" : in_scope);
}

std::string candidate_table_name(const Table& table, const Column& column) {
  // The table outlives the statement, so its name must change with its columns.
  std::string shape = quote_name(table.name) + column.declared_as(column.name);
  for (const int key : table.key) shape += table.columns[key].declared_as("key");
  return fmt::format("rs_candidates_{:x}", std::hash<std::string>()(shape));
}

void check_variable(const Table& table, const Variable& variable, std::string_view where) {
  const std::string& column = variable.column;
  if (table.is_view) fail_at(where, "{} is a view; a variable is a column of a table", table.name);
  if (table.key.empty()) fail_at(where, "{} needs a declared primary key, to tell its variables apart", table.name);
  const int position = table.find(column);
  if (position < 0)
    fail_at(where, "no such column: {}.{}{}", table.name, column, did_you_mean(column, table.column_names()));
  if (table.columns[position].generated) fail_at(where, "a generated column cannot be a variable");
  for (const std::string& key : table.key_names()) {
    if (same_name(key, column)) fail_at(where, "a column of the primary key cannot be a variable");
    if (find_name({"label", "p", "rank"}, key) >= 0) {
      fail_at(where, "the result tables need the name {0} for themselves: rename the key column {1}.{0}", key,
              table.name);
    }
  }
  if (table.find(variable.certainty_column()) >= 0) {
    fail_at(where, "the result tables need the name {0} for themselves: rename the column {1}.{0}",
            variable.certainty_column(), table.name);
  }
}

std::string plan_start(Resolver& resolver, const Table& table, std::string_view definition) {
  Node& start = resolver.adopt(parse_expression(definition));
  resolver.expression(start, resolver.row_of(table));
  resolver.refuse_variables(start, "in START");
  (void)resolver.catalog().connection().prepare("SELECT " + start.sql() + " FROM " + table.qualified_name());
  return start.sql();
}

std::string plan_candidates(Resolver& resolver, const Table& table, std::string_view definition) {
  Node& select = resolver.adopt(parse_select(definition));
  if (resolver.observed_select(select, &resolver.row_of(table), "in a list of candidates").size() != 1) {
    fail_at(select.text, "the SELECT of candidates must have exactly one column");
  }
  std::string packed =
      "(WITH rs_candidates(rs_label) AS (" + select.sql() + ") SELECT rs_pack(rs_label) FROM rs_candidates)";
  (void)resolver.catalog().connection().prepare("SELECT " + packed + " FROM " + table.qualified_name());
  return packed;
}

std::vector<ModelPlan> plan_stages(const Catalog& catalog, Node& statement, const Node* narrower) {
  const Node& name = statement.children[0];
  const Definition model = catalog.definition(Catalog::models, name.content(), name.text);
  Scope scope(catalog, statement.find(Kind::where), narrower);
  Resolver resolver(catalog, &scope);
  Node* hiding = statement.find(Kind::hiding);
  Hidden hidden = plan_hiding(catalog, hiding);
  std::vector<ModelPlan> stages;
  for (const Outline::Stage& stage : read_outline(catalog, model).stages)
    stages.push_back(plan_stage(resolver, scope, stage, model, hidden, name.text));
  scope.check_all_used();
  if (hiding) refuse_unread(catalog, *hiding, hidden, model);
  return stages;
}

ModelPlan plan_model(const Catalog& catalog, Node& statement) {
  std::vector<ModelPlan> stages = plan_stages(catalog, statement);
  if (stages.size() > 1)
    fail_at(statement.children[0].text, "model {} has stages, so it is no single network", stages[0].name);
  return std::move(stages[0]);
}

bool has_learned_template(const ModelPlan& stage) {
  return std::any_of(stage.templates.begin(), stage.templates.end(),
                     [](const TemplatePlan& plan) { return plan.scoring == TemplatePlan::Scoring::learned; });
}

}  // namespace rsmap
