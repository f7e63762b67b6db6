#include "learn/boosting/examples.hpp"

#include <algorithm>

#include "network/factor_graph.hpp"
#include "support/hash.hpp"

namespace rsmap::boosting {
namespace {

bool is_complete(const Pattern& pattern) {
  return pattern.entries.empty() && std::count(pattern.cases.begin(), pattern.cases.end(), Pattern::no_row) == 0;
}

/// Gives the potential's variants examples of their own.
void add_potential(const Cliques& cliques, const Potential& potential, Examples& examples) {
  Cliques& scored = examples.scored;
  auto example = static_cast<std::uint32_t>(examples.size());
  add_variants(cliques, potential, examples.variants);
  examples.varies = examples.varies || examples.variants.back().own != potential.first;
  scored.potentials.push_back({potential.pattern, static_cast<std::uint32_t>(scored.feature_lists.size())});
  const std::uint32_t last = potential.first + cliques.patterns[potential.pattern].case_count;
  for (std::uint32_t list = potential.first; list <= last; ++list) {
    if (example < examples.size() && examples.variants[example].own == list) scored.feature_lists.push({example++, 1});
    scored.feature_lists.close();
    scored.exists.push_back(cliques.exists[list]);
    examples.is_binary = examples.is_binary && cliques.exists[list] && !examples.varies;
  }
}

}  // namespace

Examples::Examples(const Cliques& cliques, const Evidence& evidence, std::span<const int> blocks, size_t first_score)
    : scored{.name = cliques.name,
             .backend = cliques.backend,
             .patterns = cliques.patterns,
             .weight_rows = cliques.weight_rows,
             .first_weight = first_score},
      first_score(first_score),
      rows(cliques.weight_rows),
      is_binary(rows == 2) {
  std::vector<int> uses(cliques.potentials.size());
  for (const std::uint32_t potential : cliques.potential_of) ++uses[potential];
  TextMap<std::uint32_t> shared;
  std::vector<size_t> first_example{0};
  std::vector<int> counts;
  std::vector<int> key;
  for (size_t clique = 0; clique < cliques.size(); ++clique) {
    const std::span<const int> variables = cliques.variables[clique];
    if (variables.empty() || blocks[variables[0]] == Conditioning::left_out) continue;
    const std::uint32_t potential = cliques.potential_of[clique];
    key.clear();
    for (const int variable : variables) key.push_back(evidence[variable]);
    const auto unknown_count = static_cast<float>(std::count(key.begin(), key.end(), unknown));
    key.push_back(static_cast<int>(potential));
    auto own = static_cast<std::uint32_t>(counts.size());
    if (uses[potential] > 1) own = shared.try_emplace(std::string(bytes_of<int>(key)), own).first->second;
    if (own == counts.size()) {
      add_potential(cliques, cliques.potentials[potential], *this);
      is_binary = is_binary && is_complete(cliques.patterns[cliques.potentials[potential].pattern]);
      known_shares.resize(size(), 1 - unknown_count / static_cast<float>(variables.size()));
      first_example.push_back(size());
      counts.push_back(0);
    }
    ++counts[own];
    ++clique_count;
    scored.variables.add(variables);
    scored.potential_of.push_back(own);
  }
  for (size_t own = 0; own < counts.size(); ++own)
    clique_counts.resize(first_example[own + 1], static_cast<float>(counts[own]));
  scored.features.resize(size());
}

}  // namespace rsmap::boosting
