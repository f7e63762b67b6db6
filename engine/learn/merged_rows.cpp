#include "learn/merged_rows.hpp"

#include "learn/large_templates.hpp"

namespace rsmap {
namespace {

bool has_only_plain_unary_cliques(const Cliques& cliques) {
  if (!cliques.learned() || cliques.patterns.size() != 1 || !cliques.patterns[0].plain) return false;
  for (size_t clique = 0; clique < cliques.size(); ++clique) {
    if (cliques.variables[clique].size() != 1) return false;
  }
  return true;
}

void merge(Cliques& cliques, size_t variable_count) {
  const auto potentials_of = Lists<std::uint32_t>::grouped(variable_count, [&](const auto& add) {
    for (size_t clique = 0; clique < cliques.size(); ++clique)
      add(cliques.variables[clique][0], cliques.potential_of[clique]);
  });
  size_t used = 0;
  for (size_t variable = 0; variable < variable_count; ++variable) used += potentials_of[variable].empty() ? 0 : 1;
  if (2 * used > cliques.size()) return;

  Cliques merged{.name = cliques.name,
                 .backend = cliques.backend,
                 .patterns = cliques.patterns,
                 .features = std::move(cliques.features),
                 .weight_rows = cliques.weight_rows,
                 .first_weight = cliques.first_weight};
  Lists<FeatureValue>& lists = merged.feature_lists;
  for (int variable = 0; variable < static_cast<int>(variable_count); ++variable) {
    if (potentials_of[variable].empty()) continue;
    merged.variables.add({&variable, 1});
    merged.potential_of.push_back(merged.potentials.size());
    merged.potentials.push_back({0, static_cast<std::uint32_t>(lists.size())});
    lists.push({Cliques::bias, static_cast<double>(potentials_of[variable].size())});
    // The shared features, and then those of the only case.
    for (const std::uint32_t list : {0, 1}) {
      for (const std::uint32_t potential : potentials_of[variable]) {
        for (const FeatureValue& item : cliques.feature_lists[cliques.potentials[potential].first + list]) {
          if (item.feature != Cliques::bias) lists.push(item);
        }
      }
      lists.close();
    }
  }
  merged.exists.assign(lists.size(), true);
  cliques = std::move(merged);
}

}  // namespace

void merge_rows_of_a_variable(Network& network) {
  for (Cliques& cliques : network.templates) {
    if (has_only_plain_unary_cliques(cliques) && !has_large_cliques(network, cliques))
      merge(cliques, network.cardinality.size());
  }
}

}  // namespace rsmap
