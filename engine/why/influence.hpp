#pragma once

#include "why/recalled_network.hpp"

namespace rsmap {

/// Cliques of one cell that act on it together, because they share unknown neighbours.
struct Influence {
  std::vector<int> cliques;
  /// The unknown discrete cells in them, other than the cell itself; ascending.
  std::vector<int> neighbours;
  /// Whether every combination of the neighbours' labels can be tried. If not, it is one large clique, or all the
  /// cliques of some unknown REAL cells, even those that the cell is not in.
  bool is_small = true;
};

/// Each of the cell's cliques is in exactly one.
std::vector<Influence> influences_on(const RecalledNetwork& whole, const Knowledge& knowledge, int cell);

/// The cliques that can be reached from the first ones through cells that `passes` accepts, in ascending order.
std::vector<int> connected_to(const CliqueIndex& index, std::span<const int> cliques,
                              const std::function<bool(int cell)>& passes);

}  // namespace rsmap
