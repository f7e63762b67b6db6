#include "learn/learn.hpp"

#include "backends/continuous/real_failure.hpp"
#include "learn/objective.hpp"
#include "learn/real_probe.hpp"

namespace rsmap {
namespace {

/// Where only known cells anchor the reals, they have no joint distribution, though each has one given the others.
bool has_integral(Objective& objective, Weights weights) {
  std::vector<double> gradient(weights.size());
  try {
    objective.evaluate(weights, gradient);
    return true;
  } catch (const RealFailure&) {
    return false;
  }
}

}  // namespace

Learned learn(const Network& network, const Evidence& evidence, const LearnOptions& options) {
  const RealEvidence& reals = options.real_evidence;
  std::vector<double> start = options.start;
  start.resize(network.weight_count);
  RealProbe(network, evidence, reals).guess_weights(start);

  Criterion criterion = options.criterion.value_or(Criterion::likelihood);
  std::optional<Objective> objective(std::in_place, network, evidence, reals, criterion, options.solving);
  if (!options.criterion && !(objective->is_exact() && (reals.empty() || has_integral(*objective, start)))) {
    criterion = Criterion::pseudolikelihood;
    objective.emplace(network, evidence, reals, criterion, options.solving);
  }
  const std::span<const int> counted = options.entropy > 0 ? std::span<const int>() : objective->blocks();
  const WeightFit fit(network, survey_features(network, evidence, reals, counted), options);
  // With no weights, the labels of a variable that is never known are all alike, and the gradient cannot part them.
  if (options.breaks_symmetry) fit.shake(start);
  const auto loss = [&](Weights weights, std::span<double> gradient) { return objective->evaluate(weights, gradient); };
  Minimum minimum = fit.run(loss, std::move(start), options.iterations);
  if (options.entropy == 0) return {criterion, std::move(minimum)};

  // Entropy only sharpens what is there, so the known cells have their say first.
  objective->add_entropy(options.entropy);
  Minimum sharpened = fit.run(loss, std::move(minimum.point), options.iterations);
  sharpened.iterations += minimum.iterations;
  return {criterion, std::move(sharpened)};
}

}  // namespace rsmap
