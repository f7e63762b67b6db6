#include "learn/blocks.hpp"

#include <array>
#include <cmath>

#include "network/factor_graph.hpp"
#include "support/disjoint_sets.hpp"

namespace rsmap {
namespace {

/// Makes one set of each large clique that meets some set twice, since it can give only single variables a field.
void unite_overlaps(std::vector<const LargeClique*> cliques, DisjointSets& sets) {
  std::vector<int> roots;
  const auto unites = [&](const LargeClique* clique) {
    roots.clear();
    for (const int variable : clique->variables) roots.push_back(sets.find(variable));
    std::sort(roots.begin(), roots.end());
    if (std::adjacent_find(roots.begin(), roots.end()) == roots.end()) return false;
    for (const int root : roots) sets.unite(roots[0], root);
    return true;
  };
  while (std::erase_if(cliques, unites) > 0) {
  }
}

/// For each known real, its cliques. Those that unknown reals connect count as one.
Lists<int> find_neighbourhoods(const RealNetwork& network, const RealEvidence& evidence) {
  const int cliques = static_cast<int>(network.size());
  DisjointSets sets(cliques + static_cast<int>(evidence.size()));
  for (int clique = 0; clique < cliques; ++clique) {
    for (const int real : network.reals[clique]) {
      if (std::isnan(evidence[real])) sets.unite(clique, cliques + real);
    }
  }
  return Lists<int>::grouped(evidence.size(), [&](const auto& add) {
    for (int clique = 0; clique < cliques; ++clique) {
      for (const int real : network.reals[clique]) {
        if (!std::isnan(evidence[real])) add(real, sets.find(clique));
      }
    }
  });
}

}  // namespace

std::vector<int> find_blocks(const Network& network, const LargeCliques& more, const Evidence& evidence,
                             Criterion criterion) {
  const int count = static_cast<int>(evidence.size());
  DisjointSets sets(count);
  const auto unites = [&](std::span<const int> variables) {
    const auto is_unknown = [&](int variable) { return evidence[variable] == unknown; };
    if (criterion == Criterion::pseudolikelihood && std::none_of(variables.begin(), variables.end(), is_unknown))
      return false;
    for (const int variable : variables) sets.unite(variables[0], variable);
    return true;
  };
  for (const Cliques& cliques : network.templates) {
    for (size_t clique = 0; clique < cliques.size(); ++clique) unites(cliques.variables[clique]);
  }
  std::vector<const LargeClique*> all_known;
  for (const LargeCliques* list : {&network.large, &more}) {
    for (const auto& large : *list) {
      if (!unites(large->variables)) all_known.push_back(large.get());
    }
  }
  unite_overlaps(std::move(all_known), sets);

  std::vector<bool> has_known(count);
  for (int variable = 0; variable < count; ++variable) {
    if (evidence[variable] != unknown) has_known[sets.find(variable)] = true;
  }
  std::vector<int> blocks(count);
  for (int variable = 0; variable < count; ++variable)
    blocks[variable] = has_known[sets.find(variable)] ? sets.find(variable) : Conditioning::left_out;
  return blocks;
}

std::vector<std::vector<int>> find_real_sets(const RealNetwork& network, const RealEvidence& evidence,
                                             Criterion criterion) {
  constexpr size_t most_sets = 6;
  const size_t set_count = criterion == Criterion::likelihood ? 1 : most_sets;
  const Lists<int> neighbourhoods = find_neighbourhoods(network, evidence);
  std::vector<std::array<int, most_sets>> members(network.size() + evidence.size());
  std::vector<std::vector<int>> sets(set_count);
  for (int real = 0; real < std::ssize(evidence); ++real) {
    if (neighbourhoods[real].empty()) continue;
    std::array<std::int64_t, most_sets> clashes{};
    for (const int neighbourhood : neighbourhoods[real]) {
      for (size_t set = 0; set < set_count; ++set) clashes[set] += members[neighbourhood][set];
    }
    const size_t best = std::min_element(clashes.begin(), clashes.begin() + set_count) - clashes.begin();
    for (const int neighbourhood : neighbourhoods[real]) ++members[neighbourhood][best];
    sets[best].push_back(real);
  }
  std::erase_if(sets, [](const std::vector<int>& set) { return set.empty(); });
  return sets;
}

}  // namespace rsmap
