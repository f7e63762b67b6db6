#include "solve/search/fusion.hpp"

#include "solve/search/minimum_cut.hpp"

namespace rsmap {
namespace {

/// What the impossible costs in a cut.
constexpr double prohibitive = 1e9;

double cost_of(double score) { return score == impossible ? prohibitive : -score; }

struct PairCosts {
  double neither;
  double first;
  double second;
  double both;

  /// What switching apart costs beyond switching together.
  [[nodiscard]] double bond() const { return first + second - neither - both; }
};

PairCosts costs_of_switching(const Assignment& state, std::span<const int> proposal, int factor) {
  const int a = state.model.graph.scopes[factor][0];
  const int b = state.model.graph.scopes[factor][1];
  const auto cost = [&](int first, int second) { return cost_of(state.model.pair_score(factor, first, second)); };
  const std::vector<int>& labels = state.labels();
  return {cost(labels[a], labels[b]), cost(proposal[a], labels[b]), cost(labels[a], proposal[b]),
          cost(proposal[a], proposal[b])};
}

}  // namespace

bool has_only_pairs(const LocalModel& model) {
  for (int factor = 0; factor < model.graph.factor_count(); ++factor) {
    if (model.is_large(factor) || model.graph.scopes[factor].size() != 2) return false;
  }
  return true;
}

bool is_exact_fusion(const Assignment& state, std::span<const int> proposal) {
  constexpr double rounding = 1e-12;
  for (int factor = 0; factor < state.model.graph.factor_count(); ++factor) {
    if (costs_of_switching(state, proposal, factor).bond() < -rounding) return false;
  }
  return true;
}

std::vector<int> fuse(Assignment& state, std::span<const int> proposal) {
  constexpr double work_per_factor = 100;
  const Subgraph& graph = state.model.graph;
  std::vector<int> labels = state.labels();
  std::vector<double> switch_costs(labels.size());
  for (int variable = 0; variable < graph.variable_count(); ++variable) {
    const std::span<const double> field = graph.of(variable, state.fields);
    switch_costs[variable] = cost_of(field[proposal[variable]]) - cost_of(field[labels[variable]]);
  }
  std::vector<Bond> bonds;
  for (int factor = 0; factor < graph.factor_count(); ++factor) {
    const std::span<const int> scope = graph.scopes[factor];
    const PairCosts costs = costs_of_switching(state, proposal, factor);
    // Half of the bond is paid whichever switches alone, and what is left of the costs falls to the variables.
    const double half = costs.bond() / 2;
    switch_costs[scope[0]] += costs.first - costs.neither - half;
    switch_costs[scope[1]] += costs.second - costs.neither - half;
    if (half > 0) bonds.push_back({scope[0], scope[1], half});
  }
  const std::vector<bool> switches = minimum_cut(switch_costs, bonds);
  for (size_t variable = 0; variable < labels.size(); ++variable)
    labels[variable] = switches[variable] ? proposal[variable] : labels[variable];
  state.work += work_per_factor * graph.factor_count();
  return labels;
}

}  // namespace rsmap
