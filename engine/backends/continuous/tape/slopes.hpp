#pragma once

#include "backends/continuous/tape/expressions.hpp"

namespace rsmap::continuous {

/// The derivatives of one step with respect to its inputs, as expressions.
struct Slopes {
  std::array<int, 3> first;
  /// Twice by input 0; by inputs 0 and 1; twice by input 1.
  std::array<int, 3> second;
};

Slopes slopes_of(Expressions& graph, int id);

/// Whether the step has a corner or a jump.
bool is_rough(const Step& step);
/// Whether the step repeats itself, or serves to wrap angles.
bool is_periodic(const Step& step);

}  // namespace rsmap::continuous
