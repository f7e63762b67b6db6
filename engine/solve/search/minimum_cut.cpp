#include "solve/search/minimum_cut.hpp"

#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <numeric>

namespace rsmap {

std::vector<bool> minimum_cut(std::span<const double> costs, std::span<const Bond> bonds) {
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, unsigned, unsigned>;
  const unsigned source = costs.size();
  const unsigned sink = source + 1;
  // Calls add(from, to, capacity, capacity back). The nodes that stay on the source's side are the chosen ones.
  const auto for_each_link = [&](const auto& add) {
    for (unsigned node = 0; node < source; ++node) {
      if (costs[node] < 0) add(source, node, -costs[node], 0);
      if (costs[node] > 0) add(node, sink, costs[node], 0);
    }
    for (const Bond& bond : bonds) add(bond.first, bond.second, bond.cost, bond.cost);
  };

  // The graph wants its arcs sorted by where they start, and each must know the one back.
  std::vector<unsigned> next_arc(sink + 2);
  for_each_link([&](unsigned from, unsigned to, double /*capacity*/, double /*back*/) {
    ++next_arc[from + 1];
    ++next_arc[to + 1];
  });
  std::partial_sum(next_arc.begin(), next_arc.end(), next_arc.begin());
  std::vector<std::pair<unsigned, unsigned>> arcs(next_arc.back());
  std::vector<double> capacities(arcs.size());
  std::vector<Graph::edge_descriptor> reverse(arcs.size());
  for_each_link([&](unsigned from, unsigned to, double capacity, double back) {
    const unsigned out = next_arc[from]++;
    const unsigned in = next_arc[to]++;
    arcs[out] = {from, to};
    arcs[in] = {to, from};
    capacities[out] = capacity;
    capacities[in] = back;
    reverse[out] = {to, in};
    reverse[in] = {from, out};
  });
  Graph graph(boost::edges_are_sorted, arcs.begin(), arcs.end(), sink + 1, arcs.size());

  std::vector<double> residuals(arcs.size());
  std::vector<boost::default_color_type> colours(sink + 1);
  const auto by_arc = [&](auto& values) {
    return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, graph));
  };
  const auto node_index = get(boost::vertex_index, graph);
  boost::boykov_kolmogorov_max_flow(graph, by_arc(capacities), by_arc(residuals), by_arc(reverse),
                                    boost::make_iterator_property_map(colours.begin(), node_index), node_index, source,
                                    sink);
  std::vector<bool> chosen(source);
  for (unsigned node = 0; node < source; ++node) chosen[node] = colours[node] == colours[source];
  return chosen;
}

}  // namespace rsmap
