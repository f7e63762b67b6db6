#pragma once

#include "warm/kept_network.hpp"

namespace rsmap {

/// Brings the beliefs of an edited network up to date, and `outcome` with them. Returns the variables whose beliefs it
/// has set. Throws CannotReuse if it cannot vouch for the result, or if a cold run would be quicker.
std::vector<int> revise_beliefs(KeptNetwork& network, Outcome& outcome, const SolveOptions& options);

}  // namespace rsmap
