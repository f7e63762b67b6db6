#pragma once

#include "statements/solving.hpp"

namespace rsmap {

/// Writes one of a stage's worlds into the unknown cells, so that steps and later templates read it as plain SQL does.
/// The caller rolls that back, or calls retract(). The user's triggers see neither. A world that disagrees with known
/// cells, as learning's rivals do, overwrites them.
void assume(const Connection& connection, const Solved& stage, size_t world);
/// Puts back what the cells held.
void retract(const Connection& connection, const Solved& stage, size_t world);

}  // namespace rsmap
