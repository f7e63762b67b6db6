#include "warm/ball_network.hpp"

#include <bit>

#include "warm/cannot_reuse.hpp"

namespace rsmap {
namespace {

/// Builds cliques from plain tables of scores.
class TableCliques {
 public:
  explicit TableCliques(std::span<const int> cardinality) : cardinality_(cardinality) {}

  void add(std::span<const int> variables, std::span<const double> scores) {
    if (cliques.scores.size() > max_table_size) throw CannotReuse("the changed tables are too large");
    std::uint64_t hash = 0;
    for (const double score : scores) hash = mix_hash(hash, std::bit_cast<std::uint64_t>(score));
    const Potential potential{pattern(scores.size()), static_cast<std::uint32_t>(cliques.scores.size())};
    const auto fresh = static_cast<std::uint32_t>(cliques.potentials.size());
    // Solvers are quicker with shared tables. Those of different shapes must not be, even with the same entries.
    const std::uint32_t id = recent_.find_or_add(hash, fresh, [&](std::uint32_t earlier) {
      const Potential& other = cliques.potentials[earlier];
      const std::span<const int> others = cliques.variables[first_clique_[earlier]];
      const auto same_labels = [&](int a, int b) { return cardinality_[a] == cardinality_[b]; };
      return std::equal(variables.begin(), variables.end(), others.begin(), others.end(), same_labels) &&
             std::equal(scores.begin(), scores.end(), cliques.scores.begin() + other.first);
    });
    if (id == fresh) {
      first_clique_.push_back(cliques.size());
      cliques.potentials.push_back(potential);
      cliques.scores.insert(cliques.scores.end(), scores.begin(), scores.end());
    }
    cliques.variables.add(variables);
    cliques.potential_of.push_back(id);
  }

  Cliques cliques;

 private:
  std::uint32_t pattern(size_t size) {
    std::vector<Pattern>& patterns = cliques.patterns;
    const auto [found, is_new] = pattern_of_size_.try_emplace(size, patterns.size());
    if (is_new) {
      Pattern& made = patterns.emplace_back(Pattern{static_cast<std::uint32_t>(size), static_cast<int>(size)});
      made.cases.resize(size);
      std::iota(made.cases.begin(), made.cases.end(), 0);
    }
    return found->second;
  }

  std::span<const int> cardinality_;
  RecentItems recent_;
  std::vector<size_t> first_clique_;
  std::map<size_t, std::uint32_t> pattern_of_size_;
};

/// The cliques that lie wholly among `variables`, which are ascending, and the scores from outside.
Network cut_out(const EditGraph& graph, const Ball& ball, const std::vector<int>& variables, Version version) {
  const KeptNetwork& kept = graph.network;
  std::vector<int> cardinality;
  cardinality.reserve(variables.size());
  for (const int variable : variables) cardinality.push_back(kept.cardinality(variable));
  TableCliques tables(cardinality);
  TableCliques outside(cardinality);
  std::vector<int> free;
  std::vector<int> positions;
  std::vector<double> own;
  std::vector<double> shared;
  for (int position = 0; position < std::ssize(variables); ++position) {
    const int variable = variables[position];
    own.assign(kept.cardinality(variable), 0);
    if (const auto field = ball.rim.find(variable); field != ball.rim.end()) outside.add({&position, 1}, field->second);
    for (const int clique : graph.cliques_of(variable)) {
      if (!exists(kept.clique_fate(clique), version)) continue;
      kept.free_variables(clique, free);
      if (free.size() == 1) kept.add_scores(clique, free, own);
      if (free.size() == 1 || free[0] != variable) continue;
      positions.clear();
      for (const int member : free) {
        const auto found = std::lower_bound(variables.begin() + position, variables.end(), member);
        if (found != variables.end() && *found == member)
          positions.push_back(static_cast<int>(found - variables.begin()));
      }
      if (positions.size() < free.size()) continue;
      shared.assign(graph.table_size(free), 0);
      kept.add_scores(clique, free, shared);
      tables.add(positions, shared);
    }
    tables.add({&position, 1}, own);
  }
  Network network{std::move(cardinality)};
  network.templates.push_back(std::move(tables.cliques));
  network.templates.push_back(std::move(outside.cliques));
  return network;
}

}  // namespace

BallNetwork::BallNetwork(const EditGraph& graph, const Ball& ball, Version version)
    : unknowns_in_all_(graph.unknown_count(version)) {
  for (const bool is_cut : {true, false}) {
    std::vector<int> variables;
    std::copy_if(ball.variables.begin(), ball.variables.end(), std::back_inserter(variables), [&](int variable) {
      return exists(graph.network.variable_fate(variable), version) &&
             is_cut == (!ball.rim.empty() && graph.is_propagated(variable, version));
    });
    if (variables.empty()) continue;
    Network network = cut_out(graph, ball, variables, version);
    parts_.push_back({is_cut, std::move(variables), std::move(network)});
  }
}

void BallNetwork::drop_rim() {
  for (Part& part : parts_) part.network.templates.back() = {};
}

BallSolution BallNetwork::solve(const SolveOptions& options) const {
  BallSolution result;
  for (const Part& part : parts_) {
    SolveOptions own = options;
    if (part.is_cut) {
      own.method = Method::bp;
      result.outcome.include({.status = Status::converged});
    } else {
      own.exact_allowance *= static_cast<double>(part.variables.size()) / static_cast<double>(unknowns_in_all_);
    }
    const Evidence nothing_known(part.variables.size(), unknown);
    const Solution solution = rsmap::solve(part.network, {}, {nothing_known}, {}, own);
    result.outcome.include(solution.outcome);
    result.variables.insert(result.variables.end(), part.variables.begin(), part.variables.end());
    for (size_t i = 0; i < part.variables.size(); ++i) {
      result.beliefs.add(
          std::span(solution.probabilities).subspan(solution.first_label[i], part.network.cardinality[i]));
    }
  }
  return result;
}

}  // namespace rsmap
