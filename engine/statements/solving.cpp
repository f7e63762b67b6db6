#include "statements/solving.hpp"

#include "solve/blame.hpp"
#include "solve/component_solver.hpp"
#include "spn/settings.hpp"
#include "sql/quote.hpp"
#include "support/parallel.hpp"
#include "write/results.hpp"
#include "write/weights.hpp"

namespace rsmap {
namespace {

std::string describe_real(const Cells& cells, int variable) {
  const CellColumn& column = cells.column_of(variable, true);
  return column.plan->variable.column + " of " + column.describe(variable);
}

[[noreturn]] void word(const RealFailure& failure, const Unrolled& unrolled) {
  const RealNetwork& real = unrolled.network.real;
  Names places;
  if (failure.variable >= 0) places.push_back("the REAL variable " + describe_real(unrolled.cells, failure.variable));
  if (failure.clique >= 0) {
    const bool names_row = failure.variable < 0 && !real.reals[failure.clique].empty();
    places.push_back("template " + unrolled.network.templates[real.template_of[failure.clique]].name +
                     (names_row ? " at " + describe_real(unrolled.cells, real.reals[failure.clique][0]) : ""));
  }
  fail("{}{}{}", join(places, ", in "), places.empty() ? "" : ": ", failure.problem);
}

}  // namespace

void Summary::add_effort(Outcome other) {
  other.log_z = 0;
  outcome.include(other);
}

void Summary::add_score(double score, const Question& question) {
  const bool best = question.kind == Question::Kind::best_worlds;
  outcome.include({.log_z = best ? std::nullopt : std::optional(score)});
  if (best) log_score = log_score.value_or(0) + score;
}

Inference::Inference(Context& context, const Node& statement)
    : context(context),
      question(read_question(statement)),
      options(statement, with_inference_options({"beliefs", "warm"})),
      warm(options.integer("warm", 0, 1)),
      solving(read_inference_options(options, context.control)),
      writes_worlds_(statement.find(Kind::number) != nullptr) {
  enum class Beliefs { all, best };
  writes_beliefs_ = options.choice<Beliefs>("beliefs", {"all", "best"}) != Beliefs::best &&
                    question.kind != Question::Kind::best_worlds;
}

Solved Inference::solve(const ModelPlan& plan, const Question& asked, const CliqueObserver& on_clique) {
  Solved solved{std::make_unique<Unrolled>(context.connection(), plan,
                                           UnrollOptions{false, solving.memory_bytes, solving.control, on_clique})};
  const Unrolled& unrolled = *solved.unrolled;
  solved.weights = load_weights(context.connection(), unrolled, [&](const std::string& text) { warn(text); });
  summary.unroll_s += watch_.lap_s();
  run_solver(options, unrolled, [&] {
    solved.solution = solve_with_reals(unrolled.network, solved.weights, unrolled.cells.evidence(),
                                       unrolled.cells.real_evidence(), asked, solving, solved.reals);
  });
  summary.solve_s += watch_.lap_s();
  return solved;
}

void Inference::write(const Solved& solved, std::optional<size_t> world, const std::set<int>& settled) {
  const Unrolled& unrolled = *solved.unrolled;
  for (const std::string& text : describe_empty_templates(unrolled)) warn(text);
  if (question.kind == Question::Kind::best_worlds) world = world.value_or(0);
  std::vector<const CellColumn*> columns;
  for (const CellColumn& column : unrolled.cells.columns()) {
    if (!settled.contains(column.plan->index) || unrolled.cells.unknown_count(column) > 0) columns.push_back(&column);
    summary.variables += unrolled.cells.unknown_count(column);
  }
  summary.cliques += static_cast<std::int64_t>(unrolled.network.clique_count());
  Answer answer{unrolled.cells, solved.solution, solved.reals, world, writes_beliefs_, writes_worlds_};
  for (const VariablePlan& plan : unrolled.model.variables) {
    if (!has_cleared_orphans) break;
    answer.among[plan.table.name] =
        fmt::format("({0}) IN (SELECT {0} {1})", quote_names(plan.table.key_names()), plan.rows_in_scope());
  }
  write_results(context.catalog, columns, answer);
  summary.write_s += watch_.lap_s();
}

void Inference::warn(const std::string& text) {
  if (warnings_.insert(text).second) context.warn(text);
}

void run_solver(const Options& options, const Unrolled& unrolled, const std::function<void()>& work) {
  try {
    with_threads(static_cast<int>(options.integer("threads", 0).value_or(0)), work);
  } catch (const Contradiction& contradiction) {
    const Culprit culprit = find_culprit(unrolled.network, unrolled.cells.evidence(), contradiction.suspects);
    throw ContradictionError(culprit.name, unrolled.cells.describe(culprit.variables));
  } catch (const RealFailure& failure) {
    word(failure, unrolled);
  }
}

Names describe_empty_templates(const Unrolled& unrolled) {
  Names warnings;
  for (size_t index = 0; index < unrolled.sizes.size(); ++index) {
    if (unrolled.sizes[index].cliques > 0) continue;
    // The wider templates may have left nothing for it.
    if (spn::is_spn(unrolled.model.templates[index]) && unrolled.sizes[index].rows > 0) continue;
    warnings.push_back(fmt::format("template {} unrolls to nothing: {}", unrolled.model.templates[index].name,
                                   unrolled.sizes[index].rows == 0 ? "its SELECT finds no rows in scope"
                                                                   : "none of its rows exists in any world"));
  }
  return warnings;
}

}  // namespace rsmap
