#pragma once

#include "backends/walk/assignment.hpp"

namespace rsmap {

/// The variables on which the state and `other` differ fall into parts that share no factor. This takes `other`'s
/// labels on each part where they are better, and returns whether there was any.
bool adopt_better_parts(Assignment& state, std::span<const int> other);

}  // namespace rsmap
