#include "functions/functions.hpp"

#include "functions/edit_distance.hpp"
#include "functions/graph.hpp"
#include "functions/hierarchical/hierarchical.hpp"
#include "functions/points.hpp"
#include "functions/spatiograms/sql_functions.hpp"
#include "functions/variance.hpp"

namespace rsmap {

void register_functions(const Connection& connection) {
  const auto shelf = std::make_shared<BlobShelf>();
  register_graph(connection, shelf);
  register_points(connection, shelf);
  register_variance(connection);
  register_edit_distance(connection);
  register_hierarchical_gaussian(connection);
  register_dirichlet(connection);
  spatiograms::register_aggregates(connection);
  spatiograms::register_scalars(connection);
  for (TableFunction function :
       {connected_components(), shortest_paths(), random_walks(), neighbours_within(), nearest_neighbours()}) {
    register_table_function(connection, std::move(function), shelf);
  }
}

}  // namespace rsmap
