#pragma once

#include "network/potential.hpp"

namespace rsmap {

/// A clique whose score depends on a few *outer* variables and on one whole number, to which each of the other
/// variables adds a *step* for its label. The outer variables come first.
class SumClique final : public LargeClique {
 public:
  [[nodiscard]] std::unique_ptr<Scorer> scorer(Weights weights, std::span<const int> labels,
                                               Reduction reduction) const override;

  /// The steps under one combination of the outer labels: those of each inner variable, then one that is always taken.
  [[nodiscard]] const Lists<int>& steps_under(size_t combination) const {
    return steps[steps.size() > 1 ? combination : 0];
  }

  std::vector<int> outer_cardinalities;
  /// One for each combination of the outer labels, or a single one if they make no difference.
  std::vector<Lists<int>> steps;
  /// The sum lies in [0, range).
  size_t range = 1;
  /// A table over the outer labels and then the sum.
  const Cliques* cliques = nullptr;
  std::uint32_t potential = 0;
};

/// Which sums below `range` come from taking one step of each list.
std::vector<bool> reachable_sums(const Lists<int>& steps, size_t range);

}  // namespace rsmap
