#pragma once

#include "support/lists.hpp"

namespace rsmap::continuous {

/// The variables in an order of elimination that makes little fill. Each is among its own `neighbours`, which are
/// symmetric and have no repeats.
std::vector<int> minimum_degree_order(const Lists<int>& neighbours);

}  // namespace rsmap::continuous
