#pragma once

#include "backends/registry.hpp"
#include "network/world.hpp"
#include "support/random.hpp"

namespace rsmap::spn {

/// Exact messages for a Mixture, by one pass up and one down.
Backend backend();

/// Exact, independent samples, if the graph is one Mixture and nothing else.
std::optional<std::vector<World>> draw_worlds(const Subgraph& graph, const Tables& tables,
                                              std::span<const double> fields, int count, Random random);

}  // namespace rsmap::spn
