#include "evaluate/empty_report.hpp"

#include "api/session.hpp"
#include "evaluate/report.hpp"
#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "sql/quote.hpp"

namespace rsmap {

void write_empty_report(Database& database, std::string_view model) {
  const Catalog catalog(session_of(database).connection);
  const std::string text = "INFER " + quote_name(model);
  Node statement = parse_statement(text);
  const std::vector<ModelPlan> stages = plan_stages(catalog, statement);
  EvaluationReport report(catalog.connection(), stages[0].name);
  for (const ModelPlan& stage : stages) {
    for (const VariablePlan& variable : stage.variables) report.list_cells(variable, {});
  }
}

}  // namespace rsmap
