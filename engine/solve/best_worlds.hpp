#pragma once

#include "backends/junction_tree/junction_tree.hpp"
#include "solve/propagation.hpp"

// Up to `count` of a component's worlds, best first. No world at all means that none is possible.
namespace rsmap {

Outcome rank_worlds(const Problem& problem, const JunctionTree& tree, const Tables& tables,
                    std::span<const double> fields, int count, std::vector<World>& worlds);

/// By max-product and then local search.
Outcome search_best_worlds(const Problem& problem, Propagation& propagation, const Tables& tables,
                           std::span<const double> fields, int count, std::vector<World>& worlds);

}  // namespace rsmap
