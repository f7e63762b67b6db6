#pragma once

#include "functions/table_function.hpp"

namespace rsmap {

struct Edge {
  NodeIndex a;
  NodeIndex b;
};

struct Graph {
  Nodes nodes;
  std::vector<Edge> edges;
  /// One for each edge, or none if all cost 1.
  std::vector<double> costs;
};

/// The aggregate graph(a, b [, cost]).
void register_graph(const Connection& connection, const std::shared_ptr<BlobShelf>& shelf);
Graph unpack_graph(sqlite3_value* value);

TableFunction connected_components();
TableFunction shortest_paths();
TableFunction random_walks();

}  // namespace rsmap
