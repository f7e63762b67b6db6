#pragma once

#include "backends/walk/assignment.hpp"
#include "support/control.hpp"

namespace rsmap {

/// A complete search for a world that breaks nothing, which tries the `preferred` labels first. It says whether there
/// is one, and leaves it in `state`; or nothing, if that takes more than `work`.
std::optional<bool> backtrack(Assignment& state, std::span<const int> preferred, double work, const Control& control);

}  // namespace rsmap
