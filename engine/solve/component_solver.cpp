#include "solve/component_solver.hpp"

#include "backends/junction_tree/junction_tree.hpp"
#include "backends/registry.hpp"
#include "solve/local_search.hpp"
#include "solve/propagation.hpp"
#include "support/parallel.hpp"

namespace rsmap {
namespace {

/// How many table entries count as cheap: about what belief propagation would spend, or the component's share of
/// the allowance.
double cheap_entries(const FactorGraph& graph, const Component& component, double allowance) {
  constexpr double sweeps_worth = 50;
  double own = 0;
  for (int factor = component.first_factor; factor < component.end_factor; ++factor)
    own += graph.table_size[graph.factor_table[factor]];
  return std::max(sweeps_worth * own, allowance * component.size() / graph.variable_count());
}

Buffer<double> unary_fields(const Tables& tables, const Component& component) {
  constexpr size_t variables_per_task = 4096;
  const std::vector<size_t>& first_label = tables.graph.first_label;
  Buffer<double> fields(first_label[component.end] - first_label[component.first]);
  parallel_ranges(component.size(), variables_per_task, [&](size_t begin, size_t end) {
    const int first = component.first + static_cast<int>(begin);
    tables.unary_scores(first, component.first + static_cast<int>(end),
                        std::span(fields).subspan(first_label[first] - first_label[component.first]));
  });
  return fields;
}

std::vector<World> best_labels(std::span<const double> scores, size_t count) {
  std::vector<World> worlds;
  for (int label = 0; label < std::ssize(scores); ++label) {
    if (scores[label] != impossible) worlds.push_back({scores[label], {label}});
  }
  std::stable_sort(worlds.begin(), worlds.end(), [](const World& a, const World& b) { return a.score > b.score; });
  worlds.resize(std::min(count, worlds.size()));
  return worlds;
}

}  // namespace

struct ComponentSolver::Machinery {
  Subgraph graph;
  std::optional<JunctionTree> tree;
  std::unique_ptr<Propagation> propagation;
};

ComponentSolver::ComponentSolver(const FactorGraph& graph, const Component& component, const SolveOptions& options)
    : graph_(graph), component_(component), options_(options) {
  if (component.first_factor == component.end_factor) return;
  machinery_ = std::make_unique<Machinery>(Machinery{Subgraph(graph, component)});
  choose_method();
}

ComponentSolver::ComponentSolver(ComponentSolver&&) noexcept = default;
ComponentSolver::~ComponentSolver() = default;

void ComponentSolver::choose_method() {
  const Subgraph& graph = machinery_->graph;
  const auto backends = std::span(graph_.factor_backend).subspan(component_.first_factor, graph.factor_count());
  const double affordable = options_.memory_bytes / sizeof(double);
  std::optional<Elimination> elimination;
  if (std::any_of(graph.tables.begin(), graph.tables.end(), FactorGraph::is_large)) {
    // Only its own backend can take a large clique.
  } else if (options_.method == Method::exact) {
    elimination = plan_elimination(graph, graph.is_forest() ? -impossible : affordable);
    if (!elimination) {
      fail("exact inference on a component of {} variables does not fit in memory; use method = 'auto' or 'bp'",
           graph.variable_count());
    }
  } else if (options_.method == Method::automatic) {
    elimination = plan_elimination(
        graph, graph.is_forest() ? -impossible
                                 : std::min(affordable, cheap_entries(graph_, component_, options_.exact_allowance)));
  }
  if (elimination) {
    machinery_->tree.emplace(graph, std::move(*elimination));
  } else {
    machinery_->propagation = std::make_unique<Propagation>(graph, backends, options_);
  }
}

bool ComponentSolver::is_exact() const { return !machinery_ || machinery_->tree; }

void ComponentSolver::contradiction() const {
  throw Contradiction(
      {graph_.network_variable.begin() + component_.first, graph_.network_variable.begin() + component_.end});
}

Outcome ComponentSolver::marginals(const Tables& tables, std::span<double> probabilities, Expectations* expectations) {
  Outcome outcome;
  if (!machinery_) {
    tables.unary_scores(component_.first, component_.end, probabilities);
    outcome.log_z = softmax(probabilities);
  } else if (const Buffer<double> fields = unary_fields(tables, component_); machinery_->tree) {
    outcome.log_z = machinery_->tree->marginals(tables, fields, probabilities, expectations);
  } else {
    outcome = machinery_->propagation->run(tables, fields, Reduction::sum);
    outcome.log_z = machinery_->propagation->finish(probabilities, expectations);
  }
  if (outcome.log_z == impossible) contradiction();
  for (int variable = component_.first; expectations && variable < component_.end; ++variable) {
    if (!expectations->wants(graph_.unary_table[variable])) continue;
    const size_t first = graph_.first_label[variable] - graph_.first_label[component_.first];
    expectations->add(graph_.unary_table[variable], probabilities.subspan(first, graph_.cardinality(variable)));
  }
  return outcome;
}

Outcome ComponentSolver::best_worlds(const Tables& tables, int count, std::vector<World>& worlds) {
  const Buffer<double> fields = unary_fields(tables, component_);
  Outcome outcome;
  if (!machinery_) {
    worlds = best_labels(fields, count);
    outcome.log_z = log_sum(fields);
  } else if (const Subgraph& graph = machinery_->graph; machinery_->tree || graph.is_forest()) {
    // On a forest max-product is the junction tree, which can also trace its way back through ties.
    if (!machinery_->tree) machinery_->tree.emplace(graph, plan_elimination(graph, -impossible).value());
    worlds = machinery_->tree->best_worlds(tables, fields, count);
    outcome.log_z = machinery_->tree->marginals(tables, fields, {}, nullptr);
  } else {
    outcome = machinery_->propagation->run(tables, fields, Reduction::max);
    std::vector<double> beliefs(fields.size());
    machinery_->propagation->log_beliefs(beliefs);
    for (int variable = 0; variable < graph.variable_count(); ++variable) {
      if (largest(graph.of(variable, beliefs)) == impossible) contradiction();
    }
    worlds = search_worlds(graph, tables, fields, beliefs, count, options_.seed);
    if (worlds.empty()) {
      fail(
          "found no world that meets the hard constraints in a component of {} variables, though there may be one; "
          "method = 'exact' settles it",
          graph.variable_count());
    }
  }
  if (worlds.empty()) contradiction();
  return outcome;
}

}  // namespace rsmap
