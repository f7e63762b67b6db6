#include "learn/learn.hpp"

#include <array>

#include "plan/model_planner.hpp"
#include "statements/solving.hpp"
#include "support/stopwatch.hpp"
#include "write/weights.hpp"

namespace rsmap {
namespace {

std::int64_t count_known(std::span<const int> evidence) {
  return std::ssize(evidence) - std::count(evidence.begin(), evidence.end(), unknown);
}

bool has_latent_column(const Cells& cells) {
  return std::any_of(cells.columns().begin(), cells.columns().end(), [&](const CellColumn& column) {
    return column.rows.size() > 0 && cells.unknown_count(column) == column.rows.size();
  });
}

std::string describe(Minimum::Ending ending) {
  return std::array{"converged", "iteration limit", "stalled"}[static_cast<size_t>(ending)];
}

Names criteria() { return {"likelihood", "pseudolikelihood"}; }
Names option_names() { return with_solve_options({"method", "prior_variance", "iterations", "tolerance"}); }

LearnOptions read_learn_options(const Options& options, const Control& control) {
  LearnOptions learning;
  learning.solving.control = control;
  read_solve_options(options, learning.solving);
  learning.criterion = options.choice<Criterion>("method", criteria());
  learning.prior_variance = options.number("prior_variance", 1e-12).value_or(learning.prior_variance);
  learning.iterations = static_cast<int>(options.integer("iterations", 1).value_or(learning.iterations));
  learning.tolerance = options.number("tolerance", 0).value_or(learning.tolerance);
  return learning;
}

/// Only a model's first stage can be learned.
const ModelPlan& stage_to_learn(const std::vector<ModelPlan>& stages) {
  for (const ModelPlan& stage : std::span(stages).subspan(1)) {
    for (const TemplatePlan& plan : stage.templates) {
      if (plan.scoring == TemplatePlan::Scoring::learned)
        fail("LEARN fits a model's first stage only, so template {} needs a WEIGHT", plan.name);
    }
  }
  return stages[0];
}

}  // namespace

SolveOptions learning_solve_options(const Context& context, const Node& statement) {
  return read_learn_options(Options(statement, option_names()), context.control).solving;
}

Result learn(Context& context, Node& statement) {
  const Options options(statement, option_names());
  LearnOptions learning = read_learn_options(options, context.control);

  Stopwatch watch;
  const std::vector<ModelPlan> stages = plan_stages(context.catalog, statement);
  const ModelPlan& model = stage_to_learn(stages);
  const Unrolled unrolled(context.connection(), model, {true, learning.solving.memory_bytes, context.control});
  for (const std::string& warning : describe_empty_templates(unrolled)) context.warn(warning);
  if (unrolled.network.real.size() > 0) fail("LEARN takes no REAL variables, and model {} has some", model.name);
  const Evidence& evidence = unrolled.cells.evidence();
  const std::string_view name = statement.children[0].text;
  if (unrolled.network.weight_count == 0)
    fail_at(name, "model {} has nothing to learn: every template is WEIGHT or HARD", model.name);
  if (count_known(evidence) == 0)
    fail_at(name, "model {} has no known cell to learn from: every variable in scope is NULL or hidden", model.name);
  learning.breaks_symmetry = has_latent_column(unrolled.cells);
  const double unroll_s = watch.lap_s();

  Learned learned{};
  run_solver(options, unrolled, [&] { learned = learn(unrolled.network, evidence, learning); });
  const double learn_s = watch.lap_s();

  const Minimum& minimum = learned.minimum;
  const std::int64_t stored = store_weights(context.connection(), unrolled, minimum.point);
  return {
      {"status", "method", "known", "cliques", "weights", "iterations", "objective", "unroll_s", "learn_s", "write_s"},
      {{describe(minimum.ending), criteria()[static_cast<size_t>(learned.criterion)], count_known(evidence),
        static_cast<std::int64_t>(unrolled.network.clique_count()), stored, std::int64_t{minimum.iterations},
        minimum.value, unroll_s, learn_s, watch.lap_s()}}};
}

}  // namespace rsmap
