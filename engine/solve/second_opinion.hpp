#pragma once

#include "network/tables.hpp"
#include "solve/layout.hpp"

namespace rsmap {

/// How many times its allowance a component may spend on exact inference once belief propagation has failed.
constexpr double second_attempt_allowance = 32;

/// Belief propagation may not converge, or converge far from the truth. If so, and something better is affordable, this
/// replaces `probabilities` and `outcome`, which are belief propagation's.
void seek_second_opinion(const Problem& problem, const Tables& tables, std::span<const double> fields,
                         std::span<double> probabilities, Outcome& outcome);

}  // namespace rsmap
