#pragma once

#include <optional>

#include "network/subgraph.hpp"

namespace rsmap {

/// An order in which to sum variables out.
struct Elimination {
  std::vector<int> order;
  /// For each step, the variables that remain joined to the one that goes, in the order in which they go.
  Lists<int> separators;
  /// The entries of all the steps' tables together, which is what exact inference costs.
  double entries = 0;
};

/// A good order, or nothing if it found none with at most `most_entries`.
std::optional<Elimination> plan_elimination(const Subgraph& graph, double most_entries);

}  // namespace rsmap
