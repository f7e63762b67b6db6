#include "learn/learn.hpp"

#include <random>

namespace rsmap {
namespace {

/// With no weights, the labels of a variable that is never known are all alike, and the gradient cannot part them.
std::vector<double> starting_point(const Network& network, const LearnOptions& options) {
  std::vector<double> point(network.weight_count);
  if (!options.breaks_symmetry) return point;
  std::mt19937_64 random(options.solving.seed);
  for (double& parameter : point) parameter = (static_cast<double>(random() >> 11U) * 0x1p-53 - 0.5) * 0.2;
  return point;
}

}  // namespace

Learned learn(const Network& network, const Evidence& evidence, const LearnOptions& options) {
  Criterion criterion = options.criterion.value_or(Criterion::likelihood);
  std::optional<Objective> objective(std::in_place, network, evidence, criterion, options.prior_variance,
                                     options.solving);
  if (!options.criterion && !objective->is_exact()) {
    criterion = Criterion::pseudolikelihood;
    objective.emplace(network, evidence, criterion, options.prior_variance, options.solving);
  }
  double latest = 0;
  const auto evaluate = [&](std::span<const double> point, std::span<double> gradient) {
    options.solving.control.proceed([&] { return fmt::format("learning: objective {:.6g}", latest); });
    return latest = objective->evaluate(point, gradient);
  };
  Minimum minimum = minimise(evaluate, starting_point(network, options), options.iterations, options.tolerance);
  minimum.point = objective->weights(minimum.point);
  return {criterion, std::move(minimum)};
}

}  // namespace rsmap
