#include "files/uai/conversion.hpp"

#include <map>

#include "backends/factor_scores.hpp"

namespace rsmap::uai {
namespace {

bool is_potts(const Model& model, size_t factor) {
  const std::span<const int> scope = model.scopes[factor];
  const std::span<const double> scores = model.scores[factor];
  if (scope.size() != 2 || model.cardinality[scope[0]] != model.cardinality[scope[1]]) return false;
  const size_t labels = model.cardinality[scope[0]];
  for (size_t entry = 0; entry < scores.size(); ++entry) {
    if (scores[entry] != scores[entry % (labels + 1) == 0 ? 0 : 1]) return false;
  }
  return labels > 1;
}

/// Each variable's position in the file.
std::vector<int> number_unknowns(const Evidence& evidence) {
  std::vector<int> numbers(evidence.size());
  int next = 0;
  for (size_t variable = 0; variable < evidence.size(); ++variable)
    numbers[variable] = evidence[variable] == unknown ? next++ : -1;
  return numbers;
}

}  // namespace

Network to_network(const Model& model) {
  Network network{.cardinality = model.cardinality};
  Cliques& cliques = network.templates.emplace_back();
  cliques.variables = model.scopes;
  cliques.scores = model.scores.items();
  std::map<std::pair<std::uint32_t, bool>, std::uint32_t> patterns;
  for (std::uint32_t factor = 0; factor < model.scopes.size(); ++factor) {
    const auto size = static_cast<std::uint32_t>(model.scores[factor].size());
    const bool potts = is_potts(model, factor);
    const auto [found, is_new] = patterns.try_emplace({size, potts}, patterns.size());
    if (is_new) {
      Pattern pattern{.size = size, .case_count = static_cast<int>(size), .potts = potts};
      pattern.cases.resize(size);
      std::iota(pattern.cases.begin(), pattern.cases.end(), 0);
      cliques.patterns.push_back(std::move(pattern));
    }
    cliques.potentials.push_back({found->second, model.scores.offset(factor)});
    cliques.potential_of.push_back(factor);
  }
  return network;
}

Model from_network(const Network& network, Weights weights, const Evidence& evidence) {
  const FactorGraph graph(network, {evidence});
  const Tables tables(graph, weights);
  const std::vector<int> numbers = number_unknowns(evidence);
  Model model;
  const auto add_factor = [&](std::span<const int> scope, std::span<const double> scores) {
    for (const int variable : scope) model.scopes.push(numbers[graph.network_variable[variable]]);
    model.scopes.close();
    model.scores.add(scores);
  };
  // The known cells' score is spread thinly: not every reader takes a factor without variables, or a huge number.
  const double constant = tables.constant();
  if (graph.variable_count() == 0) add_factor({}, {&constant, 1});
  model.cardinality.resize(graph.variable_count());
  std::vector<double> scores;
  for (int variable = 0; variable < graph.variable_count(); ++variable) {
    scores.resize(model.cardinality[numbers[graph.network_variable[variable]]] = graph.cardinality(variable));
    tables.unary_scores(variable, variable + 1, scores);
    for (double& score : scores) score += constant / graph.variable_count();
    add_factor({&variable, 1}, scores);
  }
  for (size_t factor = 0; factor < graph.factor_table.size(); ++factor) {
    const int table = graph.factor_table[factor];
    if (entry_count(graph, table) > max_table_size) {
      fail("a clique of template {} has {} variables, too many for a table of a UAI file",
           graph.large(table).clique->name, graph.factor_variables[factor].size());
    }
    add_factor(graph.factor_variables[factor], factor_scores(tables, table, Reduction::sum, scores));
  }
  return model;
}

}  // namespace rsmap::uai
