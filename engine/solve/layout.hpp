#pragma once

#include "backends/junction_tree/elimination.hpp"
#include "backends/registry.hpp"

namespace rsmap {

/// One component, as its solvers see it. Everything referred to must outlive them.
struct Problem {
  const FactorGraph& whole;
  Subgraph graph;
  /// Each factor's entry of FactorGraph::factor_backend.
  std::span<const int> backends;
  const SolveOptions& options;
  Purpose purpose;

  Problem(const FactorGraph& whole, const Component& component, const SolveOptions& options, Purpose purpose);

  /// The component's part of the options' allowance.
  [[nodiscard]] double allowance() const;
  /// For each entry of FactorGraph::backends.
  [[nodiscard]] std::vector<const Backend*> named_backends() const;
  /// Whether the factor is a table, or a large clique with few enough entries to become one.
  [[nodiscard]] bool can_tabulate(int factor) const;
};

/// Factors that make one region.
struct Group {
  /// Null if they are the whole component.
  std::unique_ptr<Subgraph> graph;
  const Backend* backend;
  BackendUse use;
  /// If the backend eliminates.
  std::optional<Elimination> elimination;
};

/// A component, divided among the backends.
struct Layout {
  std::vector<Group> groups;
  /// The factors left to plain belief propagation.
  std::vector<int> plain;
  /// Whether the groups are exact and joined as a tree, so that passing messages between them is exact too.
  bool is_exact = false;
};

/// Honours the backends that templates name, or refuses. Without `eliminates`, no group gets a junction tree.
/// The best world needs no sampling: a sampler's tables are plain then, and its large cliques are left to the search.
Layout lay_out(const Problem& problem, bool eliminates);

}  // namespace rsmap
