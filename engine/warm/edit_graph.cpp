#include "warm/edit_graph.hpp"

#include "support/disjoint_sets.hpp"

namespace rsmap {
namespace {

/// The components of the unknown variables, as cliques are added.
class Components {
 public:
  explicit Components(const KeptNetwork& network)
      : network_(network), sets_(network.variable_count()), links_(network.variable_count()) {}

  void add(int clique) {
    int previous = -1;
    for (const int variable : network_.variables(clique)) {
      if (!network_.is_free(variable)) continue;
      if (previous >= 0) {
        sets_.unite(previous, variable);
        ++links_[variable];
      }
      previous = variable;
    }
  }

  /// For each variable, whether its component has many variables, and many more links than a tree.
  std::vector<bool> large_and_loopy() {
    constexpr int least_size = 1024;
    constexpr int most_variables_per_loop = 8;
    std::vector<int> sizes(links_.size());
    std::vector<int> links(links_.size());
    for (int variable = 0; variable < std::ssize(links_); ++variable) {
      const int root = sets_.find(variable);
      ++sizes[root];
      links[root] += links_[variable];
    }
    std::vector<bool> result(links_.size());
    for (int variable = 0; variable < std::ssize(links_); ++variable) {
      const int root = sets_.find(variable);
      result[variable] =
          sizes[root] >= least_size && links[root] - sizes[root] >= sizes[root] / most_variables_per_loop;
    }
    return result;
  }

 private:
  const KeptNetwork& network_;
  DisjointSets sets_;
  std::vector<int> links_;
};

bool changes(Fate fate) { return fate == Fate::leaves || fate == Fate::arrives; }

}  // namespace

EditGraph::EditGraph(const KeptNetwork& network, bool any_propagated)
    : network(network), unknown_counts_{network.unknown_count(Version::before), network.unknown_count(Version::after)} {
  cliques_of_ = Lists<int>::grouped(network.variable_count(), [&](const auto& add) {
    for (int clique = 0; clique < network.clique_count(); ++clique) {
      if (network.clique_fate(clique) == Fate::gone) continue;
      for (const int variable : network.variables(clique)) add(variable, clique);
    }
  });
  find_seeds();
  if (any_propagated) find_propagated();
}

void EditGraph::find_seeds() {
  std::set<int> seeds;
  for (int variable = 0; variable < network.variable_count(); ++variable) {
    if (changes(network.variable_fate(variable))) seeds.insert(variable);
  }
  for (int clique = 0; clique < network.clique_count(); ++clique) {
    if (!changes(network.clique_fate(clique))) continue;
    changed_cliques_.push_back(clique);
    seeds.insert(network.variables(clique).begin(), network.variables(clique).end());
  }
  std::copy_if(seeds.begin(), seeds.end(), std::back_inserter(seeds_), [&](int seed) { return network.is_free(seed); });
}

void EditGraph::find_propagated() {
  Components staying(network);
  for (int clique = 0; clique < network.clique_count(); ++clique) {
    if (network.clique_fate(clique) == Fate::stays) staying.add(clique);
  }
  for (const Version version : {Version::before, Version::after}) {
    Components components = staying;
    for (const int clique : changed_cliques_) {
      if (exists(network.clique_fate(clique), version)) components.add(clique);
    }
    propagated_[index(version)] = components.large_and_loopy();
  }
}

size_t EditGraph::table_size(std::span<const int> free) const {
  size_t size = 1;
  for (const int variable : free) size *= network.cardinality(variable);
  return size;
}

const FactorMessages* EditGraph::messages(const std::vector<int>& free) {
  if (!is_propagated(free[0], Version::before) || !is_propagated(free[0], Version::after)) return nullptr;
  const auto [entry, is_new] = messages_.try_emplace(free);
  std::optional<FactorMessages>& found = entry->second;
  if (is_new) {
    // The solver merges cliques over the same variables into one factor.
    std::vector<double> scores(table_size(free));
    std::vector<int> others;
    for (const int clique : cliques_of(free[0])) {
      network.free_variables(clique, others);
      if (others == free) network.add_scores(clique, free, scores);
    }
    std::vector<std::span<const double>> beliefs;
    beliefs.reserve(free.size());
    for (const int variable : free) beliefs.push_back(network.belief(variable));
    found = recover_messages(scores, beliefs);
  }
  return found ? &*found : nullptr;
}

}  // namespace rsmap
