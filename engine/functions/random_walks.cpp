#include <map>
#include <queue>
#include <utility>

#include "functions/adjacency.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

/// Personalised PageRank by pushing: probability that is still under way is passed on wherever there is enough of it,
/// so the work for one source does not grow with the graph.
class RandomWalks : public NodeTable {
 public:
  RandomWalks(Graph graph, double stop, double tolerance)
      : adjacency_(adjacency_of(graph, false)), nodes_(std::move(graph.nodes)), stop_(stop), tolerance_(tolerance) {}

  [[nodiscard]] const Nodes& nodes() const override { return nodes_; }

  void append_rows(NodeIndex source, std::vector<Cell>& cells) const override {
    if (degree(source) == 0) {
      cells.insert(cells.end(), {&nodes_[source], 1.0});
      return;
    }
    std::map<NodeIndex, double> ended;
    std::unordered_map<NodeIndex, double> under_way{{source, 1}};
    std::queue<NodeIndex> due;
    for (due.push(source); !due.empty(); due.pop()) {
      const NodeIndex node = due.front();
      const double arrived = std::exchange(under_way[node], 0);
      ended[node] += stop_ * arrived;
      const double share = (1 - stop_) * arrived / degree(node);
      for (size_t i = adjacency_.starts[node]; i < adjacency_.starts[node + 1]; ++i) {
        const NodeIndex next = adjacency_.steps[i].to;
        const double enough = tolerance_ * degree(next);
        double& waiting = under_way[next];
        if (waiting < enough && waiting + share >= enough) due.push(next);
        waiting += share;
      }
    }
    for (const auto& [node, probability] : ended) cells.insert(cells.end(), {&nodes_[node], probability});
  }

 private:
  [[nodiscard]] double degree(NodeIndex node) const {
    return static_cast<double>(adjacency_.starts[node + 1] - adjacency_.starts[node]);
  }

  Adjacency adjacency_;
  Nodes nodes_;
  double stop_;
  double tolerance_;
};

double probability_argument(sqlite3_value* value, std::string_view role, double least) {
  const double number = number_argument(value, role);
  if (number < least || number > 1) fail("{} must be from {} to 1, not {}", role, least, number);
  return number;
}

std::unique_ptr<NodeTable> compute_walks(Arguments arguments) {
  const double stop = probability_argument(arguments[1], "stop", 0.001);
  const double tolerance = arguments.size() > 2 ? probability_argument(arguments[2], "tolerance", 1e-12) : 1e-4;
  return std::make_unique<RandomWalks>(unpack_graph(arguments[0]), stop, tolerance);
}

}  // namespace

TableFunction random_walks() {
  return {"random_walks", {"source", "node", "p"}, {"graph", "stop", "tolerance"}, 1, compute_walks};
}

}  // namespace rsmap
