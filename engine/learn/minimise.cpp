#include "learn/minimise.hpp"

#include <lbfgs.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

namespace rsmap {
namespace {

struct Run {
  const Differentiable& function;
  size_t size;
  Minimum result;
  double gradient_norm = 0;
  /// Held back until the C library has returned.
  std::exception_ptr failure;
};

double evaluate(void* instance, const double* point, double* gradient, int padded_size, double /*step*/) {
  Run& run = *static_cast<Run*>(instance);
  std::fill(gradient + run.size, gradient + padded_size, 0);
  try {
    const double value = run.failure ? HUGE_VAL : run.function({point, run.size}, {gradient, run.size});
    return std::isnan(value) ? HUGE_VAL : value;
  } catch (...) {
    run.failure = std::current_exception();
    return HUGE_VAL;
  }
}

int note_progress(void* instance, const double* /*point*/, const double* /*gradient*/, double value, double /*norm*/,
                  double gradient_norm, double /*step*/, int /*size*/, int iteration, int /*evaluations*/) {
  Run& run = *static_cast<Run*>(instance);
  run.result.value = value;
  run.result.iterations = iteration;
  run.gradient_norm = gradient_norm;
  return run.failure ? 1 : 0;
}

}  // namespace

Minimum minimise(const Differentiable& function, const std::vector<double>& start, int iterations, double tolerance) {
  // A build of the library for SSE wants aligned arrays of whole vectors.
  const int padded_size = static_cast<int>((start.size() / 16 + 1) * 16);
  const std::unique_ptr<double, void (*)(double*)> point(lbfgs_malloc(padded_size), lbfgs_free);
  if (!point) throw std::bad_alloc();
  std::fill(std::copy(start.begin(), start.end(), point.get()), point.get() + padded_size, 0);

  lbfgs_parameter_t parameters;
  lbfgs_parameter_init(&parameters);
  parameters.m = start.size() < 50000 ? 20 : 6;
  parameters.max_iterations = iterations;
  parameters.epsilon = tolerance;
  parameters.past = 10;
  parameters.delta = tolerance;
  parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING_WOLFE;
  parameters.max_linesearch = 25;

  Run run{function, start.size()};
  double last_value = 0;
  const int status = lbfgs(padded_size, point.get(), &last_value, evaluate, note_progress, &run, &parameters);
  if (run.failure) std::rethrow_exception(run.failure);
  if (status == LBFGSERR_OUTOFMEMORY) throw std::bad_alloc();
  if (run.result.iterations == 0) run.result.value = last_value;
  run.result.point.assign(point.get(), point.get() + start.size());
  // Rounding ends the line search near any minimum, once the gain is below the value's last digits.
  const bool flat = run.gradient_norm * run.gradient_norm <= tolerance * std::abs(run.result.value);
  if (status < 0 && !flat) run.result.ending = Minimum::Ending::stalled;
  if (status == LBFGSERR_MAXIMUMITERATION) run.result.ending = Minimum::Ending::iteration_limit;
  return std::move(run.result);
}

}  // namespace rsmap
