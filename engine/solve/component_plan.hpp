#pragma once

#include <string>
#include <vector>

#include "network/factor_graph.hpp"
#include "solve/question.hpp"

namespace rsmap {

/// How a connected component's marginals would be found.
struct ComponentPlan {
  /// `exact`, `junction_tree`, `bp`, or a backend's name; several are joined by " + ".
  std::string method;
  std::string reason;
  double bytes;
};

/// One for each component, without solving any. Refuses what solve() would refuse before it starts.
std::vector<ComponentPlan> plan_components(const FactorGraph& graph, const SolveOptions& options);

}  // namespace rsmap
