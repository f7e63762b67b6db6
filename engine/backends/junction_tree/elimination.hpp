#pragma once

#include <optional>

#include "network/subgraph.hpp"
#include "support/control.hpp"

namespace rsmap {

/// Exact inference has no answer so far, so when the time is up it throws this.
struct OutOfTime : std::exception {};

/// An order in which to sum variables out.
struct Elimination {
  std::vector<int> order;
  /// For each step, the variables that remain joined to the one that goes, in the order in which they go.
  Lists<int> separators;
  /// The entries of all the steps' tables together, which is the time that exact inference takes.
  double entries = 0;
  /// Only the tables over separators are ever stored.
  double message_entries = 0;
  double largest_message = 0;

  /// Ends the step whose separator has been pushed.
  void close_step(const Subgraph& graph);
  [[nodiscard]] double bytes() const { return sizeof(double) * (message_entries + largest_message); }
};

struct EliminationLimits {
  double entries;
  double bytes;
};

/// A good order, or nothing if it found none within the limits. The dearer the order, the longer it looks for a better
/// one. A forest is never refused for its entries.
std::optional<Elimination> plan_elimination(const Subgraph& graph, EliminationLimits limits, const Control& control);

}  // namespace rsmap
