#pragma once

#include <memory>

#include "backends/region.hpp"

namespace rsmap {

/// Belief propagation over tables of any arity and any range of scores. The subgraph must outlive the region.
std::unique_ptr<Region> make_table_region(const Subgraph& graph);

}  // namespace rsmap
