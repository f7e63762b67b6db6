#pragma once

#include <mutex>

#include "network/subgraph.hpp"
#include "solve/question.hpp"

// The memory budget of solving.
namespace rsmap {

/// Refuses `what` if it needs more than the budget.
void check_memory(double bytes, const SolveOptions& options, std::string_view what);

/// The entries of the subgraph's tables: a shared one once, and a Potts table as two.
double stored_entries(const FactorGraph& graph, const Subgraph& part);
/// For belief propagation over all of the subgraph.
double propagation_bytes(const FactorGraph& graph, const Subgraph& part);

/// Components are solved side by side, so one that needs more than a thread's share of the budget waits its turn.
/// It has all the threads then. Hold the lock for as long as the memory.
std::unique_lock<std::recursive_mutex> wait_for_memory(double bytes, const SolveOptions& options);

}  // namespace rsmap
