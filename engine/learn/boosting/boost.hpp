#pragma once

#include "learn/boosting/options.hpp"
#include "learn/learn.hpp"
#include "unroll/unroll.hpp"

namespace rsmap {

/// Virtual evidence boosting. It appends the features that it induces to the templates of `unrolled.network`, and the
/// weights that it returns are laid out for that extended network. `learning.iterations` limits the rounds.
/// The network must be as unrolling left it: dense, and with no rows merged.
/// Throws Contradiction if no world agrees with the evidence.
Learned boost(Unrolled& unrolled, const Evidence& evidence, const LearnOptions& learning,
              const BoostingOptions& options);

}  // namespace rsmap
