#include <cmath>
#include <queue>

#include "functions/adjacency.hpp"

namespace rsmap {
namespace {

/// Dijkstra's algorithm. Of equally short paths, that with fewer hops wins, then that from the smaller node.
class ShortestPaths : public NodeTable {
 public:
  ShortestPaths(Graph graph, const Value& source, bool directed) : paths_(graph.nodes.size()) {
    const Adjacency adjacency = adjacency_of(graph, directed);
    nodes_ = std::move(graph.nodes);
    if (const auto start = find_node(nodes_, source)) search(adjacency, *start);
  }

  [[nodiscard]] const Nodes& nodes() const override { return nodes_; }
  void append_rows(NodeIndex node, std::vector<Cell>& cells) const override {
    const Path& path = paths_[node];
    if (std::isinf(path.distance)) return;
    const Value* previous = path.hops > 0 ? &nodes_[path.previous] : nullptr;
    cells.insert(cells.end(), {path.distance, previous, std::int64_t{path.hops}});
  }

 private:
  struct Path {
    double distance = HUGE_VAL;
    NodeIndex hops = 0;
    NodeIndex previous = 0;
    bool operator<(const Path& other) const {
      return std::tie(distance, hops, previous) < std::tie(other.distance, other.hops, other.previous);
    }
  };

  void search(const Adjacency& adjacency, NodeIndex source) {
    using Arrival = std::pair<Path, NodeIndex>;
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> queue;
    paths_[source].distance = 0;
    queue.emplace(paths_[source], source);
    while (!queue.empty()) {
      const auto [path, node] = queue.top();
      queue.pop();
      if (paths_[node] < path) continue;
      for (size_t i = adjacency.starts[node]; i < adjacency.starts[node + 1]; ++i) {
        const Adjacency::Step step = adjacency.steps[i];
        const Path longer{path.distance + step.cost, path.hops + 1, node};
        if (!(longer < paths_[step.to])) continue;
        paths_[step.to] = longer;
        queue.emplace(longer, step.to);
      }
    }
  }

  Nodes nodes_;
  std::vector<Path> paths_;
};

std::unique_ptr<NodeTable> compute_paths(Arguments arguments) {
  const bool directed = arguments.size() > 2 && number_argument(arguments[2], "directed") != 0;
  return std::make_unique<ShortestPaths>(unpack_graph(arguments[0]), to_node(arguments[1]), directed);
}

}  // namespace

TableFunction shortest_paths() {
  return {
      "shortest_paths", {"node", "distance", "previous", "hops"}, {"graph", "source", "directed"}, 1, compute_paths};
}

}  // namespace rsmap
