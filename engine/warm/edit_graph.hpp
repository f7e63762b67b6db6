#pragma once

#include <array>

#include "warm/factor_messages.hpp"
#include "warm/kept_network.hpp"

namespace rsmap {

/// How the unknown variables of a network hang together during an edit, and where it can be cut.
class EditGraph {
 public:
  /// `any_propagated` says whether the kept beliefs of any component come from belief propagation.
  EditGraph(const KeptNetwork& network, bool any_propagated);

  /// The cliques and the unknown variables that leave or arrive, and the unknown variables of those cliques.
  [[nodiscard]] const std::vector<int>& changed_cliques() const { return changed_cliques_; }
  [[nodiscard]] const std::vector<int>& seeds() const { return seeds_; }
  /// Those of both versions.
  [[nodiscard]] std::span<const int> cliques_of(int variable) const { return cliques_of_[variable]; }
  [[nodiscard]] std::int64_t unknown_count(Version version) const { return unknown_counts_[index(version)]; }
  /// Whether the variable's component is so large and loopy that it is left to belief propagation.
  [[nodiscard]] bool is_propagated(int variable, Version version) const {
    return !propagated_[index(version)].empty() && propagated_[index(version)][variable];
  }
  /// The size of a table over these variables.
  [[nodiscard]] size_t table_size(std::span<const int> free) const;
  /// What the cliques over just these variables, which must all stay, tell each of them. Null if there is no cutting
  /// there.
  const FactorMessages* messages(const std::vector<int>& free);

  const KeptNetwork& network;

 private:
  static size_t index(Version version) { return static_cast<size_t>(version); }
  void find_seeds();
  void find_propagated();

  std::vector<int> changed_cliques_;
  std::vector<int> seeds_;
  Lists<int> cliques_of_;
  std::array<std::int64_t, 2> unknown_counts_;
  std::array<std::vector<bool>, 2> propagated_;
  std::map<std::vector<int>, std::optional<FactorMessages>> messages_;
};

}  // namespace rsmap
