#include "functions/adjacency.hpp"

#include <numeric>

#include "support/mistake.hpp"

namespace rsmap {

Adjacency adjacency_of(const Graph& graph, bool directed) {
  std::vector<size_t> starts(graph.nodes.size() + 1);
  for (const Edge& edge : graph.edges) {
    ++starts[edge.a];
    if (!directed && edge.a != edge.b) ++starts[edge.b];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Adjacency::Step> steps(starts.back());
  for (size_t i = 0; i < graph.edges.size(); ++i) {
    const Edge edge = graph.edges[i];
    const double cost = graph.costs.empty() ? 1 : graph.costs[i];
    if (cost < 0) {
      fail("the edge from {} to {} has the negative cost {}", describe(graph.nodes[edge.a]),
           describe(graph.nodes[edge.b]), cost);
    }
    steps[--starts[edge.a]] = {edge.b, cost};
    if (!directed && edge.a != edge.b) steps[--starts[edge.b]] = {edge.a, cost};
  }
  return {std::move(starts), std::move(steps)};
}

}  // namespace rsmap
