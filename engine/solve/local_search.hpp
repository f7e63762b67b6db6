#pragma once

#include "network/subgraph.hpp"
#include "network/tables.hpp"
#include "network/world.hpp"

namespace rsmap {

/// Up to `count` good worlds, best first, from max-product beliefs and changes of one label at a time.
/// Empty if it finds no possible world, which does not prove that there is none.
std::vector<World> search_worlds(const Subgraph& graph, const Tables& tables, std::span<const double> fields,
                                 std::span<const double> log_beliefs, int count, std::uint64_t seed);

}  // namespace rsmap
