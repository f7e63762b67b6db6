#pragma once

#include "network/tables.hpp"

// Any factor as a table, even a large clique, if it is small enough for that.
namespace rsmap {

/// A large clique of up to this many entries can be a table, whatever the method.
constexpr unsigned always_tabulated_entries = 1U << 12U;

/// It may be infinite.
double entry_count(const FactorGraph& graph, int table);

/// The last variable changes fastest. The result may lie in `scratch`.
std::span<const double> factor_scores(const Tables& tables, int table, Reduction reduction,
                                      std::vector<double>& scratch);

/// Whether add_factor_belief() need be called. `expectations` may be null.
bool wants_factor_belief(const Expectations* expectations, int table);
void add_factor_belief(const Tables& tables, int table, std::span<const double> probabilities,
                       Expectations& expectations);

}  // namespace rsmap
