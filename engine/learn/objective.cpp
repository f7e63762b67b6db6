#include "learn/objective.hpp"

#include "support/disjoint_sets.hpp"

namespace rsmap {
namespace {

/// A block without a known cell has probability 1, and is left out.
std::vector<int> find_blocks(const Network& network, const Evidence& evidence, Criterion criterion) {
  const int count = static_cast<int>(evidence.size());
  DisjointSets sets(count);
  for (const Cliques& cliques : network.templates) {
    for (size_t clique = 0; clique < cliques.size(); ++clique) {
      const std::span<const int> variables = cliques.variables[clique];
      const bool has_unknown =
          std::any_of(variables.begin(), variables.end(), [&](int variable) { return evidence[variable] == unknown; });
      if (criterion == Criterion::pseudolikelihood && !has_unknown) continue;
      for (const int variable : variables) sets.unite(variables[0], variable);
    }
  }
  for (const auto& large : network.large) {
    for (const int variable : large->variables) sets.unite(large->variables[0], variable);
  }
  std::vector<bool> has_known(count);
  for (int variable = 0; variable < count; ++variable) {
    if (evidence[variable] != unknown) has_known[sets.find(variable)] = true;
  }
  std::vector<int> blocks(count);
  for (int variable = 0; variable < count; ++variable)
    blocks[variable] = has_known[sets.find(variable)] ? sets.find(variable) : Conditioning::left_out;
  return blocks;
}

}  // namespace

Objective::Objective(const Network& network, const Evidence& evidence, Criterion criterion, double prior_variance,
                     const SolveOptions& options)
    : blocks_(find_blocks(network, evidence, criterion)),
      standardiser_(network, blocks_),
      clamped_(network, {evidence, blocks_, false}, options),
      free_(network, {evidence, blocks_, true}, options),
      prior_variance_(prior_variance),
      weights_(network.weight_count) {}

double Objective::evaluate(std::span<const double> parameters, std::span<double> gradient) {
  standardiser_.to_weights(parameters, weights_);
  std::fill(gradient.begin(), gradient.end(), 0);
  double value = -clamped_.evaluate(weights_, -1, gradient);
  value += free_.evaluate(weights_, 1, gradient);
  standardiser_.to_parameter_gradient(gradient);
  for (size_t i = 0; i < parameters.size(); ++i) {
    value += parameters[i] * parameters[i] / (2 * prior_variance_);
    gradient[i] += parameters[i] / prior_variance_;
  }
  return value;
}

std::vector<double> Objective::weights(std::span<const double> parameters) const {
  std::vector<double> result(parameters.size());
  standardiser_.to_weights(parameters, result);
  return result;
}

}  // namespace rsmap
