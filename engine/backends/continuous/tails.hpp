#pragma once

#include "backends/continuous/terms.hpp"

namespace rsmap::continuous {

/// Looks far out from a point, along each real and along all at once, and throws if the density fails to fall off
/// there: fast enough to integrate, or at all if only the best point is wanted. Angles are exempt, since only one turn
/// of them counts, and so are large groups.
void check_tails(Terms& terms, const Point& point, Reduction reduction);

/// For each real, 2 pi or 360 if the score repeats itself after that much, and otherwise 0.
std::vector<double> find_periods(Terms& terms, const Point& point);

}  // namespace rsmap::continuous
