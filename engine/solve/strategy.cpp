#include "solve/strategy.hpp"

#include "backends/sampling/sampler.hpp"
#include "solve/memory.hpp"

namespace rsmap {
namespace {

/// About what belief propagation would spend, or the component's share of the allowance.
double cheap_entries(const Problem& problem) {
  constexpr double sweeps_worth = 50;
  double own = 0;
  for (const int table : problem.graph.tables)
    own += FactorGraph::is_large(table) ? 0 : problem.whole.table_size[table];
  return std::max(sweeps_worth * own, problem.allowance());
}

/// The first factor that a junction tree over the whole component cannot take, or may not.
std::optional<int> find_obstacle(const Problem& problem) {
  const std::vector<const Backend*> backends = problem.named_backends();
  for (int factor = 0; !backends.empty() && factor < problem.graph.factor_count(); ++factor) {
    if (problem.backends[factor] == FactorGraph::automatic) continue;
    const Backend& backend = *backends[problem.backends[factor]];
    const bool large = FactorGraph::is_large(problem.graph.tables[factor]);
    const bool may = backend.exact || (problem.purpose == Purpose::best_worlds && backend.samples) ||
                     (problem.purpose == Purpose::learning && backend.samples && large);
    if (!may || !problem.can_tabulate(factor)) return factor;
  }
  return std::nullopt;
}

[[noreturn]] void refuse_exact(const Problem& problem) {
  const std::optional<int> factor = find_obstacle(problem);
  if (!factor) {
    fail(
        "exact inference on a component of {} variables does not fit in the memory budget; use method = 'auto' or 'bp'",
        problem.graph.variable_count());
  }
  const int table = problem.graph.tables[*factor];
  const BackendUse& use = problem.whole.backends[problem.backends[*factor]];
  const std::string& name = FactorGraph::is_large(table) ? problem.whole.large(table).clique->name : *use.template_name;
  if (!find_backend(use.choice->name)->exact)
    fail("method = 'exact' cannot take template {}: its backend, {}, is not exact", name, use.choice->name);
  const bool is_rough = find_backend(use.choice->name)->maximises_roughly && problem.purpose == Purpose::best_worlds;
  fail("method = 'exact' cannot take template {}: a clique of {} variables is too large for a table, and {}", name,
       problem.graph.scopes[*factor].size(),
       is_rough ? "its backend cannot prove a world the best"
                : "it lies on a loop or beside a part that does not fit in memory");
}

double layout_bytes(const Problem& problem, const Layout& layout) {
  double kept = layout.plain.empty() ? 0 : propagation_bytes(problem.whole, problem.graph);
  double passing = 0;
  for (const Group& group : layout.groups) {
    const Subgraph& graph = group.graph ? *group.graph : problem.graph;
    kept += 3 * sizeof(double) * static_cast<double>(graph.label_count());
    if (group.backend->samples) kept += Sampler::bytes(graph, stored_entries(problem.whole, graph));
    if (group.elimination) passing = std::max(passing, group.elimination->bytes());
  }
  return kept + passing;
}

Strategy by_regions(const Problem& problem, Layout layout, std::string_view reason) {
  const double bytes = layout_bytes(problem, layout);
  if (bytes > problem.options.memory_bytes)
    check_memory(bytes, problem.options, fmt::format("a component of {} variables", problem.graph.variable_count()));
  return {std::nullopt, std::move(layout), reason, bytes};
}

Strategy by_tree(Elimination elimination, std::string_view reason) {
  const double bytes = elimination.bytes();
  return {std::move(elimination), {}, reason, bytes};
}

Strategy choose_in_time(const Problem& problem) {
  const Method method = problem.options.method;
  const bool maximises = problem.purpose == Purpose::best_worlds;
  // On a forest max-product is the junction tree, which can also trace its way back through ties.
  const bool wants_exact = method <= Method::exact || (maximises && method == Method::bp && problem.graph.is_forest());
  if (!wants_exact) return by_regions(problem, lay_out(problem, true), "the method was asked for");

  // A large clique's own backend is faster than a table of it, but only a junction tree ranks worlds.
  std::optional<Layout> layout;
  const std::vector<int>& tables = problem.graph.tables;
  if (!maximises && std::any_of(tables.begin(), tables.end(), FactorGraph::is_large)) layout = lay_out(problem, true);
  if (!layout || !layout->is_exact) {
    const bool insists = method == Method::exact;
    if (std::optional<Elimination> order = plan_whole_tree(problem, insists ? -impossible : cheap_entries(problem)))
      return by_tree(std::move(*order), insists ? "the method was asked for" : "exact inference is cheap");
    if (problem.options.control.seconds_left() <= 0) throw OutOfTime();
  }
  if (!layout) layout = lay_out(problem, true);
  if (layout->is_exact) return by_regions(problem, std::move(*layout), "exact regions, joined as a tree");
  if (method == Method::exact) refuse_exact(problem);
  const std::string_view reason =
      layout->groups.empty() ? "exact inference is not cheap" : "its templates need these backends";
  return by_regions(problem, std::move(*layout), reason);
}

}  // namespace

Strategy choose_strategy(const Problem& problem) {
  try {
    return choose_in_time(problem);
  } catch (const OutOfTime&) {
    return hurried_strategy(problem);
  }
}

Strategy hurried_strategy(const Problem& problem) {
  return by_regions(problem, lay_out(problem, false), "the time is up");
}

std::optional<Elimination> plan_whole_tree(const Problem& problem, double most_entries) {
  if (find_obstacle(problem)) return std::nullopt;
  // Unless the user insists, some of the budget is left for everything else.
  const double share = problem.options.method == Method::exact ? 1 : 0.85;
  return plan_elimination(problem.graph, {most_entries, share * problem.options.memory_bytes}, problem.options.control);
}

bool has_exact_scores(const Problem& problem) {
  const std::vector<const Backend*> backends = problem.named_backends();
  return backends.empty() || std::all_of(problem.backends.begin(), problem.backends.end(), [&](int use) {
           return use == FactorGraph::automatic || backends[use]->exact || backends[use]->samples;
         });
}

}  // namespace rsmap
