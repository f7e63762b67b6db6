#include "statements/running.hpp"

#include "solve/blame.hpp"
#include "solve/component_solver.hpp"
#include "support/parallel.hpp"

namespace rsmap {

void run_solver(const Options& options, const Unrolled& unrolled, const std::function<void()>& work) {
  try {
    with_threads(static_cast<int>(options.integer("threads", 0).value_or(0)), work);
  } catch (const Contradiction& contradiction) {
    const Culprit culprit = find_culprit(unrolled.network, unrolled.cells.evidence(), contradiction.suspects);
    fail("contradiction: no world agrees with the known cells and with template {} at {}", culprit.cliques->name,
         unrolled.cells.describe(culprit.variables));
  }
}

}  // namespace rsmap
