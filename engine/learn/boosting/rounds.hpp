#pragma once

#include "learn/boosting/options.hpp"
#include "learn/learn.hpp"
#include "unroll/unroll.hpp"

namespace rsmap::boosting {

/// Adds trees to the templates that take rules, starting from these weights, and extends the network with the rules.
/// The other templates keep their weights, and cliques with REAL variables are left out.
Minimum run_rounds(Unrolled& unrolled, const Evidence& evidence, std::vector<double> start,
                   const LearnOptions& learning, const BoostingOptions& options);

}  // namespace rsmap::boosting
