#include "why/influence.hpp"

#include <set>

namespace rsmap {
namespace {

bool are_few(const Network& network, const std::vector<int>& cells) {
  constexpr double most_combinations = 1U << 14U;
  double combinations = 1;
  for (const int cell : cells) combinations *= network.cardinality[cell];
  return combinations <= most_combinations;
}

std::vector<int> united(const std::vector<int>& a, const std::vector<int>& b) {
  std::vector<int> both;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return both;
}

}  // namespace

std::vector<int> connected_to(const CliqueIndex& index, std::span<const int> cliques,
                              const std::function<bool(int cell)>& passes) {
  std::vector<int> found(cliques.begin(), cliques.end());
  std::vector<bool> has_clique(index.entries.size());
  std::vector<bool> has_cell(index.cliques_of.size());
  for (const int clique : found) has_clique[clique] = true;
  for (size_t next = 0; next < found.size(); ++next) {
    for (const int cell : index.cells_of[found[next]]) {
      if (has_cell[cell] || !passes(cell)) continue;
      has_cell[cell] = true;
      for (const int clique : index.cliques_of[cell]) {
        if (!has_clique[clique]) found.push_back(clique);
        has_clique[clique] = true;
      }
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<Influence> influences_on(const RecalledNetwork& whole, const Knowledge& knowledge, int cell) {
  const CliqueIndex& index = whole.index();
  const auto is_unknown_real = [&](int other) { return index.is_real(other) && knowledge.is_unknown(other); };
  std::vector<Influence> influences;
  std::set<int> taken;
  std::map<int, size_t> small_influence_of;
  for (const int clique : index.cliques_of[cell]) {
    if (taken.contains(clique)) continue;
    const std::span<const int> members = index.cells_of[clique];
    const bool has_reals = std::any_of(members.begin(), members.end(), is_unknown_real);
    Influence own{has_reals ? connected_to(index, {&clique, 1}, is_unknown_real) : std::vector{clique}};
    std::set<int> neighbours;
    for (const int part : own.cliques) {
      taken.insert(part);
      for (const int other : index.cells_of[part]) {
        if (other != cell && !index.is_real(other) && knowledge.is_unknown(other)) neighbours.insert(other);
      }
    }
    own.neighbours.assign(neighbours.begin(), neighbours.end());
    own.is_small = !has_reals && are_few(whole.network(), own.neighbours);
    for (const int neighbour : own.is_small ? neighbours : std::set<int>{}) {
      const auto found = small_influence_of.find(neighbour);
      if (found == small_influence_of.end()) continue;
      Influence& earlier = influences[found->second];
      std::vector<int> together = united(own.neighbours, earlier.neighbours);
      if (!are_few(whole.network(), together)) continue;
      own = {united(own.cliques, earlier.cliques), std::move(together)};
      earlier = {};
    }
    for (const int neighbour : own.neighbours) {
      if (own.is_small) small_influence_of[neighbour] = influences.size();
    }
    influences.push_back(std::move(own));
  }
  std::erase_if(influences, [](const Influence& influence) { return influence.cliques.empty(); });
  return influences;
}

}  // namespace rsmap
