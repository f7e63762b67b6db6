#include "functions/functions.hpp"

#include "functions/graph.hpp"
#include "functions/points.hpp"
#include "functions/variance.hpp"

namespace rsmap {

void register_functions(const Connection& connection) {
  const auto shelf = std::make_shared<BlobShelf>();
  register_graph(connection, shelf);
  register_points(connection, shelf);
  register_variance(connection);
  for (TableFunction function : {connected_components(), shortest_paths(), neighbours_within(), nearest_neighbours()}) {
    register_table_function(connection, std::move(function), shelf);
  }
}

}  // namespace rsmap
