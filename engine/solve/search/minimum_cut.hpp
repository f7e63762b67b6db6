#pragma once

#include <span>
#include <vector>

namespace rsmap {

/// A positive cost, paid if one of two nodes is chosen and the other is not.
struct Bond {
  int first;
  int second;
  double cost;
};

/// The cheapest choice of nodes. Choosing a node has a cost of either sign.
std::vector<bool> minimum_cut(std::span<const double> costs, std::span<const Bond> bonds);

}  // namespace rsmap
