#include "functions/graph.hpp"

#include <cmath>

#include "functions/aggregate.hpp"
#include "functions/packing.hpp"

namespace rsmap {
namespace {

class GraphBuilder {
 public:
  static constexpr const char* name = "graph";

  void add(Arguments row) {
    if (is_null(row[0]) || is_null(row[1])) {
      for (sqlite3_value* end : row.first(2)) {
        if (!is_null(end)) numbering_.add(to_node(end));
      }
      return;
    }
    if (row.size() > 2) costs_.push_back(number_argument(row[2], "an edge's cost"));
    edges_.push_back({numbering_.add(to_node(row[0])), numbering_.add(to_node(row[1]))});
  }

  std::string result() {
    const NodeNumbering::Sorted sorted = numbering_.sorted();
    for (Edge& edge : edges_) edge = {sorted.positions[edge.a], sorted.positions[edge.b]};
    Packer packer(name);
    packer.put_nodes(sorted.nodes);
    packer.put_array(edges_);
    packer.put_array(costs_);
    return std::move(packer).finish();
  }

 private:
  NodeNumbering numbering_;
  std::vector<Edge> edges_;
  std::vector<double> costs_;
};

}  // namespace

void register_graph(const Connection& connection, const std::shared_ptr<BlobShelf>& shelf) {
  for (const int argument_count : {2, 3}) SqlAggregate<GraphBuilder>::define(connection, argument_count, shelf);
}

Graph unpack_graph(sqlite3_value* value) {
  Unpacker unpacker(value, GraphBuilder::name);
  Graph graph{unpacker.take_nodes(), unpacker.take_array<std::vector<Edge>>(),
              unpacker.take_array<std::vector<double>>()};
  unpacker.expect(graph.costs.empty() || graph.costs.size() == graph.edges.size());
  for (const Edge& edge : graph.edges) unpacker.expect(std::max(edge.a, edge.b) < graph.nodes.size());
  for (const double cost : graph.costs) unpacker.expect(!std::isnan(cost));
  return graph;
}

}  // namespace rsmap
