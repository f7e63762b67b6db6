#include "plan/step_planner.hpp"

#include "parse/definitions.hpp"

namespace rsmap {

std::vector<InsertPlan> plan_step(const Catalog& catalog, Scope& scope, std::string_view definition) {
  Resolver resolver(catalog, &scope);
  resolver.read_variables_as_values();
  Node& statement = resolver.adopt(parse_definition(definition));
  if (statement.kind != Kind::create_step) fail_at(statement.text, "this is not a CREATE STEP statement");
  std::vector<InsertPlan> plans;
  for (Node* insert : statement.all(Kind::insert)) {
    std::string_view for_sqlite = insert->text;
    catalog.connection().prepare_first(for_sqlite);
    if (const Node* conflict = insert->find(Kind::on_conflict); conflict && !same_name(conflict->content(), "IGNORE")) {
      fail_at(conflict->text, "a step only inserts, so the one conflict clause that it takes is OR IGNORE");
    }
    Node& name = *insert->find(Kind::name);
    const Table& table = resolver.table(name.content(), "main", name.text);
    if (table.is_view) fail_at(name.text, "a step inserts into tables, and {} is a view", table.name);
    name.replacement = table.qualified_name();
    resolver.observed_select(*insert->find(Kind::select), &resolver.open(*insert, nullptr), {});
    plans.push_back({statement.names()[0], table, insert->sql(), scope.condition(table)});
  }
  return plans;
}

}  // namespace rsmap
