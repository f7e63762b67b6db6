#include <numeric>

#include "functions/graph.hpp"

namespace rsmap {
namespace {

/// Union-find in which a parent is never larger than its child, so that each root is its component's smallest node.
class Components : public NodeTable {
 public:
  explicit Components(Graph graph) : nodes_(std::move(graph.nodes)), parents_(nodes_.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (const Edge& edge : graph.edges) {
      const NodeIndex a = root(edge.a);
      const NodeIndex b = root(edge.b);
      parents_[std::max(a, b)] = std::min(a, b);
    }
    for (NodeIndex& parent : parents_) parent = parents_[parent];
  }

  [[nodiscard]] const Nodes& nodes() const override { return nodes_; }
  void append_rows(NodeIndex node, std::vector<Cell>& cells) const override {
    cells.emplace_back(&nodes_[parents_[node]]);
  }

 private:
  NodeIndex root(NodeIndex node) {
    for (; parents_[node] != node; node = parents_[node]) parents_[node] = parents_[parents_[node]];
    return node;
  }

  Nodes nodes_;
  std::vector<NodeIndex> parents_;
};

}  // namespace

TableFunction connected_components() {
  return {"connected_components", {"node", "component"}, {"graph"}, 0, [](Arguments arguments) {
            return std::make_unique<Components>(unpack_graph(arguments[0]));
          }};
}

}  // namespace rsmap
