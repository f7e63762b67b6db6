#pragma once

#include "parse/options.hpp"
#include "solve/solve.hpp"

// How statements say what to solve, and how they word the outcome.
namespace rsmap {

/// `own`, and the options that every statement which runs a model takes.
Names with_solve_options(Names own);
void read_solve_options(const Options& options, SolveOptions& solving);

/// The same for statements that infer.
Names with_inference_options(Names own);
Names inference_methods();
SolveOptions read_inference_options(const Options& options, const Control& control);

/// What an INFER statement asks for.
Question read_question(const Node& statement);
std::string describe(Status status);

}  // namespace rsmap
