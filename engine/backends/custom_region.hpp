#pragma once

#include "backends/registry.hpp"

namespace rsmap {

/// A region that the application's own backend solves, from dense tables.
std::unique_ptr<Region> make_custom_region(const Subgraph& graph, const RegionRequest& request);

}  // namespace rsmap
