#pragma once

#include "backends/junction_tree/elimination.hpp"
#include "backends/region.hpp"

namespace rsmap {

/// The subgraph and the control must outlive the region.
std::unique_ptr<Region> make_junction_tree_region(const Subgraph& graph, Elimination elimination,
                                                  const Control& control);

}  // namespace rsmap
