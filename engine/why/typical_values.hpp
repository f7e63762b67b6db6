#pragma once

#include "network/network.hpp"

namespace rsmap {

/// For each feature of a template, its mean over the cliques that have it. That is NaN unless the feature is a
/// measurement: a number that does not depend on variables, and takes several values that are not just 0 and 1.
std::vector<double> typical_values(const Cliques& cliques);

}  // namespace rsmap
