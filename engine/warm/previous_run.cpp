#include "warm/previous_run.hpp"

#include "sql/quote.hpp"
#include "support/parallel.hpp"
#include "warm/revision.hpp"
#include "write/results.hpp"
#include "write/weights.hpp"

namespace rsmap {
namespace {

void unroll_changes(PreviousRun& run, const RowSets& changed, const Inference& inference) {
  constexpr int least_cliques = 4096;
  constexpr int largest_share = 16;
  const Connection& connection = inference.context.connection();
  const ModelPlan plan =
      run.model.plan_changes(connection, changed, std::max(least_cliques, run.network->clique_count() / largest_share));
  Origins origins;
  Unrolled part(connection, plan,
                {false, inference.solving.memory_bytes, inference.solving.control,
                 run.model.observer(origins, std::numeric_limits<double>::infinity())});
  const std::vector<double> weights = load_weights(connection, part, [](const std::string& /*given_before*/) {});
  run.network->edit(run.model, changed, part, weights, origins);
}

/// The kept beliefs of some cells, as the writers take them.
Solution beliefs_of(const Cells& cells, const KeptNetwork& network) {
  Solution solution;
  std::vector<double> probabilities;
  for_each_cell(cells, [&](KeptNetwork::Cell cell, int /*variable*/) {
    const std::span<const double> belief = network.belief(network.find(cell));
    solution.first_label.push_back(probabilities.size());
    probabilities.insert(probabilities.end(), belief.begin(), belief.end());
  });
  solution.probabilities = Buffer<double>(probabilities.size());
  std::copy(probabilities.begin(), probabilities.end(), solution.probabilities.begin());
  return solution;
}

void write_rows(const PreviousRun& run, const RowSets& changed, std::span<const int> moved,
                const Inference& inference) {
  RowSets rows = changed;
  for (const int variable : moved) {
    const KeptNetwork::Cell cell = run.network->cell(variable);
    rows[run.model.table_of(cell.column)].add(cell.rowid);
  }
  const Connection& connection = inference.context.connection();
  const ModelPlan plan = run.model.plan_cells(rows);
  Evaluator evaluator(connection);
  const Cells cells(connection, plan, evaluator);
  const Solution solution = beliefs_of(cells, *run.network);
  const RealSolution no_reals;
  Answer answer{cells, solution, no_reals, std::nullopt, inference.writes_beliefs(), false};
  std::vector<const CellColumn*> columns;
  for (const CellColumn& column : cells.columns()) {
    const Table& table = column.plan->table;
    answer.among[table.name] = changed[run.model.table_of(columns.size())].holds(quote_name(table.key_names()[0]));
    columns.push_back(&column);
  }
  write_results(inference.context.catalog, columns, answer);
}

}  // namespace

bool update_results(PreviousRun& run, const RowSets& changed, Inference& inference) {
  Summary summary;
  Stopwatch watch;
  KeptNetwork& network = *run.network;
  std::vector<int> moved;
  try {
    unroll_changes(run, changed, inference);
    summary.unroll_s = watch.lap_s();
    with_threads(static_cast<int>(inference.options.integer("threads", 0).value_or(0)),
                 [&] { moved = revise_beliefs(network, run.outcome, inference.solving); });
  } catch (...) {
    // A bad cell, a contradiction or an interruption stops the cold run too, which has the words for it.
    inference.solving.control.proceed();
    return false;
  }
  network.settle();
  summary.solve_s = watch.lap_s();

  for (const std::string& text : run.warnings) inference.warn(text);
  write_rows(run, changed, moved, inference);
  summary.outcome = run.outcome;
  summary.variables = network.unknown_count(Version::after);
  summary.cliques = std::reduce(network.template_sizes().begin(), network.template_sizes().end());
  summary.write_s = watch.lap_s();
  inference.summary = summary;
  return true;
}

}  // namespace rsmap
