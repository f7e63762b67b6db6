#pragma once

#include "network/network.hpp"

namespace rsmap::boosting {

/// One set of values of a potential's features, as the two feature lists that hold them. A potential has one variant
/// for each of its cases, or a single one if no feature depends on the labels.
struct Variant {
  std::uint32_t shared;
  /// The list that a rule's feature joins: a case's, or else the shared one.
  std::uint32_t own;

  template <class Visit>
  void for_each_feature(const Cliques& cliques, const Visit& visit) const {
    for (const FeatureValue item : cliques.feature_lists[shared]) visit(item);
    if (own == shared) return;
    for (const FeatureValue item : cliques.feature_lists[own]) visit(item);
  }
};

inline void add_variants(const Cliques& cliques, const Potential& potential, std::vector<Variant>& variants) {
  const std::uint32_t end = potential.first + 1 + cliques.patterns[potential.pattern].case_count;
  bool varies = false;
  for (std::uint32_t list = potential.first + 1; list < end; ++list)
    varies = varies || !cliques.feature_lists[list].empty();
  if (!varies) return variants.push_back({potential.first, potential.first});
  for (std::uint32_t list = potential.first + 1; list < end; ++list) {
    if (cliques.exists[list]) variants.push_back({potential.first, list});
  }
}

}  // namespace rsmap::boosting
