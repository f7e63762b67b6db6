#include "solve/blame.hpp"

#include <deque>

#include "network/potential.hpp"
#include "support/log_math.hpp"
#include "support/odometer.hpp"

namespace rsmap {
namespace {

struct Constraint {
  Culprit clique;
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
      constraints.push_back({{&cliques, cliques.variables[clique]}, cliques.potential_of[clique]});
    }
  }
  return constraints;
}

/// For each variable of the constraint, the labels that it allows together with labels that the others still have.
std::vector<std::vector<bool>> supported_labels(const Constraint& constraint,
                                                const std::vector<std::vector<bool>>& alive) {
  const Cliques& cliques = *constraint.clique.cliques;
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

}  // namespace

Culprit find_culprit(const Network& network, const Evidence& evidence, std::span<const int> suspects) {
  const std::vector<Constraint> constraints = list_constraints(network);
  if (constraints.empty()) fail("the scores are too large to add up");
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
  for (const int variable : suspects) {
    if (!constraints_of[variable].empty()) return constraints[constraints_of[variable][0]].clique;
  }
  return constraints[0].clique;
}

}  // namespace rsmap
