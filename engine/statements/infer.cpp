#include "plan/model_planner.hpp"
#include "statements/running.hpp"
#include "statements/statements.hpp"
#include "support/stopwatch.hpp"
#include "write/results.hpp"
#include "write/weights.hpp"

namespace rsmap {

Result infer(Context& context, Node& statement) {
  enum class Beliefs { all, best };
  const Question question = read_question(statement);
  const Options options(statement, with_inference_options({"beliefs"}));
  const SolveOptions solving = read_inference_options(options, context.control);
  const bool all_beliefs = options.choice<Beliefs>("beliefs", {"all", "best"}) != Beliefs::best;

  Stopwatch watch;
  const ModelPlan model = plan_model(context.catalog, statement);
  const Unrolled unrolled(context.connection(), model, Unrolled::Purpose::inference);
  const Evidence& evidence = unrolled.cells.evidence();
  const std::vector<double> weights =
      load_weights(context.connection(), unrolled, [&](const std::string& text) { context.warn(text); });
  const double unroll_s = watch.lap_s();

  Solution solution;
  run_solver(options, unrolled, [&] { solution = solve(unrolled.network, weights, {evidence}, question, solving); });
  const double solve_s = watch.lap_s();

  write_results(
      context.catalog, unrolled, solution,
      {all_beliefs && question.kind != Question::Kind::best_worlds, statement.has("TOP") || statement.has("SAMPLES")});
  const Outcome& outcome = solution.outcome;
  std::vector<Value> row{describe(outcome.status),
                         static_cast<std::int64_t>(std::count(evidence.begin(), evidence.end(), unknown)),
                         static_cast<std::int64_t>(unrolled.network.clique_count()),
                         std::int64_t{outcome.sweeps},
                         outcome.log_z ? Value(*outcome.log_z) : nullptr,
                         question.kind != Question::Kind::best_worlds ? Value(nullptr) : solution.worlds[0].score,
                         unroll_s,
                         solve_s,
                         watch.lap_s(),
                         outcome.sampling_error ? Value(*outcome.sampling_error) : nullptr};
  Result result{{"status", "variables", "cliques", "sweeps", "log_z", "log_score", "unroll_s", "solve_s", "write_s",
                 "sampling_error"},
                {row}};
  row.insert(row.begin(), model.name);
  context.connection().execute("REPLACE INTO rs_run VALUES (" + join(Names(row.size(), "?")) + ")", row);
  return result;
}

}  // namespace rsmap
