#pragma once

#include <functional>

#include "statements/solve_options.hpp"
#include "unroll/unroll.hpp"

// What INFER and LEARN have in common.
namespace rsmap {

/// Runs `work` on the threads that the options allow, and words a Contradiction for the user.
void run_solver(const Options& options, const Unrolled& unrolled, const std::function<void()>& work);

}  // namespace rsmap
