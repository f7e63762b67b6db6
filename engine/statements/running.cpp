#include "statements/running.hpp"

#include "solve/blame.hpp"
#include "solve/component_solver.hpp"
#include "support/parallel.hpp"

namespace rsmap {

Names with_solve_options(Names own) {
  own.insert(own.end(), {"sweeps", "damping", "seed", "threads", "memory"});
  return own;
}

void read_solve_options(const Options& options, SolveOptions& solving) {
  constexpr double mebibyte = 1U << 20U;
  solving.sweeps = static_cast<int>(options.integer("sweeps", 1).value_or(solving.sweeps));
  solving.damping = options.number("damping", 0, 0.999);
  solving.seed = options.integer("seed", 0, std::int64_t{1} << 53U).value_or(0);
  solving.memory_bytes = options.number("memory", 1).value_or(solving.memory_bytes / mebibyte) * mebibyte;
}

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
