#pragma once

#include <functional>

#include "parse/options.hpp"
#include "solve/question.hpp"
#include "unroll/unroll.hpp"

// What INFER and LEARN have in common.
namespace rsmap {

/// `own`, and the options that every statement which runs a model takes.
Names with_solve_options(Names own);
void read_solve_options(const Options& options, SolveOptions& solving);

/// Runs `work` on the threads that the options allow, and words a Contradiction for the user.
void run_solver(const Options& options, const Unrolled& unrolled, const std::function<void()>& work);

}  // namespace rsmap
