#pragma once

#include "functions/graph.hpp"

namespace rsmap {

/// The edges that leave node n are steps[starts[n]] up to steps[starts[n + 1]].
struct Adjacency {
  struct Step {
    NodeIndex to;
    double cost;
  };
  std::vector<size_t> starts;
  std::vector<Step> steps;
};

/// Refuses a negative cost. A loop is listed once.
Adjacency adjacency_of(const Graph& graph, bool directed);

}  // namespace rsmap
