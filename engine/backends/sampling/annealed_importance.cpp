#include "backends/sampling/annealed_importance.hpp"

#include "backends/walk/assignment.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace rsmap {
namespace {

/// What a broken factor costs on the way. A run that ends with one counts for nothing, so the estimate is unbiased.
constexpr double penalty = 20;

double softened(const Merit& merit) { return merit.score - penalty * merit.broken; }

/// Resamples each variable with the factors at `strength`, and returns the change in their softened score.
double sweep(Assignment& state, double strength, Random& random, std::vector<double>& weights) {
  double change = 0;
  for (int variable = 0; variable < std::ssize(state.labels()); ++variable) {
    const std::span<const double> field = state.model.graph.of(variable, state.fields);
    const std::span<const Merit> merits = state.weigh(variable);
    const auto of_factors = [&](int label) { return softened(merits[label]) - field[label]; };
    weights.assign(field.begin(), field.end());
    for (int label = 0; label < std::ssize(field); ++label)
      weights[label] += field[label] == impossible ? 0 : strength * of_factors(label);
    softmax(weights);
    const int chosen = random.choose(weights, 1);
    if (strength > 0) change += of_factors(chosen) - of_factors(state.labels()[variable]);
    state.set(variable, chosen);
  }
  return change;
}

/// The logarithm of one run's weight.
double anneal(Assignment& state, int steps, Random& random, const Control& control) {
  std::vector<double> weights;
  sweep(state, 0, random, weights);
  double score = 0;
  for (int factor = 0; factor < state.model.graph.factor_count(); ++factor)
    score += softened(Merit::of(state.factor_score(factor)));
  double log_weight = 0;
  double strength = 0;
  for (int step = 1; step <= steps; ++step) {
    // Slowly at first, where the score varies most.
    const double next = std::pow(static_cast<double>(step) / steps, 2);
    log_weight += (next - strength) * score;
    strength = next;
    if (step < steps) score += sweep(state, strength, random, weights);
    if (!control.proceed([] { return "estimating log Z"; })) return impossible;
  }
  return state.merit().broken > 0 ? impossible : log_weight;
}

}  // namespace

LogZEstimate estimate_log_z(const LocalModel& model, std::span<const double> fields, int sweeps, std::uint64_t seed,
                            const Control& control) {
  constexpr size_t runs = 64;
  constexpr size_t runs_per_task = 16;
  constexpr int least_steps = 10;
  constexpr double least_effective_runs = 6;
  std::vector<double> weights(runs);
  parallel_ranges(runs, runs_per_task, [&](size_t begin, size_t end) {
    Assignment state(model, fields);
    Random random(seed, ~begin);
    for (size_t run = begin; run < end; ++run)
      weights[run] = anneal(state, std::max<int>(least_steps, sweeps / runs), random, control);
  });
  double log_z = softmax(weights) - std::log(runs);
  for (int variable = 0; variable < model.graph.variable_count(); ++variable)
    log_z += log_sum(model.graph.of(variable, fields));
  const double concentration = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  return {log_z, log_z != impossible && concentration * least_effective_runs < 1 && control.seconds_left() > 0};
}

}  // namespace rsmap
