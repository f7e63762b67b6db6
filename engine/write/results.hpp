#pragma once

#include "solve/solve.hpp"
#include "unroll/unroll.hpp"

namespace rsmap {

/// Which of the tables with a row for each label or world to fill. The others are emptied within the scope.
struct Detail {
  bool beliefs;
  bool worlds;
};

/// Replaces the results of the model's variables within the scope.
void write_results(const Catalog& catalog, const Unrolled& unrolled, const Solution& solution, Detail detail);

}  // namespace rsmap
