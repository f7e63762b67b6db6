#pragma once

#include "backends/walk/assignment.hpp"
#include "support/random.hpp"

namespace rsmap {

/// Grows a random forest of variables, with no other factor between them, and gives it its best labels while the rest
/// stay as they are. Returns whether that was a gain.
bool improve_along_forest(Assignment& state, Random& random);

}  // namespace rsmap
