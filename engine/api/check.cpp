#include "api/check.hpp"

#include "evaluate/folds.hpp"
#include "evaluate/report.hpp"
#include "evaluate/trial.hpp"
#include "parse/parser.hpp"
#include "plan/model_planner.hpp"
#include "statements/extended.hpp"
#include "statements/solving.hpp"
#include "write/results.hpp"

namespace rsmap {
namespace {

/// Writes the answer for an empty scope, so that later statements find the tables and their columns.
void create_result_tables(const Catalog& catalog, ModelPlan stage) {
  for (VariablePlan& variable : stage.variables) variable.in_scope = std::string("0");
  Evaluator evaluator(catalog.connection());
  const Cells cells(catalog.connection(), stage, evaluator);
  std::vector<const CellColumn*> columns;
  for (const CellColumn& column : cells.columns()) columns.push_back(&column);
  write_results(catalog, columns, {cells, Solution(), RealSolution(), std::nullopt, false, false});
}

void check_evaluation(Context& context, const Node& statement) {
  TrialStatements statements(context, statement);
  Node inference = statements.inference("");
  const std::vector<ModelPlan> stages = plan_stages(context.catalog, inference);
  const std::vector<ScoredVariable> scored = scored_variables(context.catalog, stages, statement.find(Kind::scoring));
  if (const Node* folds = statement.find(Kind::folds)) fold_values(context.catalog, stages, scored, folds->children[0]);
  const EvaluationReport empty(context.connection(), stages[0].name);
  for (const ScoredVariable& variable : scored) empty.list_cells(variable.plan, {});
}

}  // namespace

Result check_extended(Session& session, std::string_view statement) {
  Node tree = parse_statement(statement);
  Node& run = tree.kind == Kind::explain ? tree.children[0] : tree;
  if (run.kind != Kind::infer && run.kind != Kind::learn && run.kind != Kind::evaluate &&
      run.kind != Kind::export_model)
    return run_extended(session, statement);
  Context context{session, Catalog(session.connection)};
  if (run.kind == Kind::evaluate) return check_evaluation(context, run), Result();
  if (run.kind == Kind::infer) const Inference reads_options(context, run);
  if (run.kind == Kind::learn) learning_solve_options(context, run);
  for (ModelPlan& stage : plan_stages(context.catalog, run)) {
    if (tree.kind == Kind::infer) create_result_tables(context.catalog, std::move(stage));
  }
  return {};
}

}  // namespace rsmap
