#pragma once

#include "solve/layout.hpp"

namespace rsmap {

/// How a component is solved at the first attempt.
struct Strategy {
  /// For one junction tree over all of it. Otherwise the layout applies.
  std::optional<Elimination> elimination;
  Layout layout;
  std::string_view reason;
  double bytes = 0;
};

/// Refuses what the method cannot do, and what does not fit in memory.
Strategy choose_strategy(const Problem& problem);
/// For when the time is up: the first sweep of belief propagation gives an answer, and exact inference none.
Strategy hurried_strategy(const Problem& problem);

/// An order for one junction tree over the whole component, if that honours its templates and is within the limit.
std::optional<Elimination> plan_whole_tree(const Problem& problem, double most_entries);
/// Whether its large cliques, if any, have exact scores. Those that hide REAL variables may not.
bool has_exact_scores(const Problem& problem);

}  // namespace rsmap
