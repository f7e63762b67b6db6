#include "solve/blame.hpp"

#include <deque>

#include "network/potential.hpp"
#include "support/log_math.hpp"
#include "support/odometer.hpp"
#include "support/random.hpp"

namespace rsmap {
namespace {

struct Constraint {
  Culprit clique;
  const Cliques* cliques;
  std::uint32_t potential;
};

/// The cliques with an impossible entry; learned weights never make one.
std::vector<Constraint> list_constraints(const Network& network) {
  std::vector<Constraint> constraints;
  for (const Cliques& cliques : network.templates) {
    for (size_t clique = 0; !cliques.learned() && clique < cliques.size(); ++clique) {
      const Potential& potential = cliques.potentials[cliques.potential_of[clique]];
      const auto scores =
          std::span(cliques.scores).subspan(potential.first, cliques.patterns[potential.pattern].case_count);
      if (std::find(scores.begin(), scores.end(), impossible) == scores.end()) continue;
      constraints.push_back({{cliques.name, cliques.variables[clique]}, &cliques, cliques.potential_of[clique]});
    }
  }
  return constraints;
}

/// For each variable of the constraint, the labels that it allows together with labels that the others still have.
std::vector<std::vector<bool>> supported_labels(const Constraint& constraint,
                                                const std::vector<std::vector<bool>>& alive) {
  const Cliques& cliques = *constraint.cliques;
  const std::span<const int> variables = constraint.clique.variables;
  std::vector<double> scores(cliques.patterns[cliques.potentials[constraint.potential].pattern].size);
  PotentialView(cliques, constraint.potential, Projection(), 0).add_scores({}, scores);
  std::vector<std::vector<bool>> supported;
  std::vector<int> limits;
  for (const int variable : variables)
    limits.push_back(static_cast<int>(supported.emplace_back(alive[variable].size()).size()));
  std::vector<int> labels(variables.size());
  for (const double score : scores) {
    bool possible = score != impossible;
    for (size_t i = 0; i < labels.size(); ++i) possible = possible && alive[variables[i]][labels[i]];
    for (size_t i = 0; possible && i < labels.size(); ++i) supported[i][labels[i]] = true;
    next_combination(labels, limits);
  }
  return supported;
}

/// The share of some trial labellings, from the labels still alive, that the clique forbids.
double share_forbidden(const LargeClique& clique, const std::vector<std::vector<bool>>& alive, Weights weights) {
  constexpr int trials = 32;
  Random random(0);
  std::vector<int> labels(clique.variables.size());
  int forbidden = 0;
  for (int trial = 0; trial < trials; ++trial) {
    for (size_t i = 0; i < labels.size(); ++i) {
      const std::vector<bool>& own = alive[clique.variables[i]];
      const int count = static_cast<int>(own.size());
      labels[i] = trial == 0 ? 0 : trial == 1 ? count - 1 : random.below(count);
      while (!own[labels[i]]) labels[i] = (labels[i] + 1) % count;
    }
    forbidden += clique.scorer(weights, labels, Reduction::max)->score() == impossible ? 1 : 0;
  }
  return static_cast<double>(forbidden) / trials;
}

/// Among the suspects' large cliques, or all if there are no suspects: the largest share that one forbids, and which.
std::pair<double, Culprit> strictest_large_clique(const Network& network, const std::vector<std::vector<bool>>& alive,
                                                  std::span<const int> suspects) {
  constexpr size_t most_named = 4;
  const std::vector<double> weights(network.weight_count);
  std::vector<bool> is_suspect(alive.size());
  for (const int variable : suspects) is_suspect[variable] = true;
  std::pair<double, Culprit> strictest{};
  for (const std::shared_ptr<LargeClique>& clique : network.large) {
    const std::span<const int> variables = clique->variables;
    if (!suspects.empty() && std::none_of(variables.begin(), variables.end(), [&](int v) { return is_suspect[v]; }))
      continue;
    const double share = share_forbidden(*clique, alive, weights);
    if (share > strictest.first)
      strictest = {share, {clique->name, variables.first(std::min(most_named, variables.size()))}};
    if (share == 1) break;
  }
  return strictest;
}

}  // namespace

Culprit find_culprit(const Network& network, const Evidence& evidence, std::span<const int> suspects) {
  const std::vector<Constraint> constraints = list_constraints(network);
  std::vector<std::vector<bool>> alive;
  for (size_t variable = 0; variable < evidence.size(); ++variable) {
    alive.emplace_back(network.cardinality[variable], evidence[variable] == unknown);
    if (evidence[variable] != unknown) alive.back()[evidence[variable]] = true;
  }
  const auto constraints_of = Lists<size_t>::grouped(evidence.size(), [&](const auto& add) {
    for (size_t index = 0; index < constraints.size(); ++index) {
      for (const int variable : constraints[index].clique.variables) add(variable, index);
    }
  });
  std::deque<size_t> pending(constraints.size());
  std::iota(pending.begin(), pending.end(), 0);
  for (; !pending.empty(); pending.pop_front()) {
    const Constraint& constraint = constraints[pending.front()];
    std::vector<std::vector<bool>> supported = supported_labels(constraint, alive);
    for (size_t i = 0; i < supported.size(); ++i) {
      const int variable = constraint.clique.variables[i];
      if (std::find(supported[i].begin(), supported[i].end(), true) == supported[i].end()) return constraint.clique;
      if (supported[i] == alive[variable]) continue;
      alive[variable] = std::move(supported[i]);
      pending.insert(pending.end(), constraints_of[variable].begin(), constraints_of[variable].end());
    }
  }
  const auto [share, large] = strictest_large_clique(network, alive, suspects);
  if (share == 1) return large;
  for (const int variable : suspects) {
    if (!constraints_of[variable].empty()) return constraints[constraints_of[variable][0]].clique;
  }
  if (share > 0) return large;
  if (constraints.empty()) fail("the scores are too large to add up");
  return constraints[0].clique;
}

}  // namespace rsmap
