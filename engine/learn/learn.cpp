#include "learn/learn.hpp"

#include "backends/continuous/real_failure.hpp"
#include "learn/large_templates.hpp"
#include "learn/objective.hpp"
#include "learn/real_probe.hpp"
#include "learn/tempering.hpp"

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

/// The weights of the templates of single variables, as they would be without the others.
std::vector<double> fit_without_links(const Network& network, const FeatureSurvey& survey, const Differentiable& loss,
                                      FitOptions options, std::vector<double> start) {
  options.frozen.resize(network.weight_count);
  for (const Cliques& cliques : network.templates) {
    bool links = has_large_cliques(network, cliques);
    for (size_t clique = 0; clique < cliques.size(); ++clique) links = links || cliques.variables[clique].size() > 1;
    for (size_t weight = cliques.first_weight; links && weight < cliques.weights_from(cliques.features.size());
         ++weight) {
      if (!options.frozen[weight]) start[weight] = 0;
      options.frozen[weight] = true;
    }
  }
  return WeightFit(network, survey, options).run(loss, std::move(start)).point;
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
  const FeatureSurvey survey = survey_features(network, evidence, reals, counted);
  const WeightFit fit(network, survey, options);
  // With no weights, the labels of a variable that is never known are all alike, and the gradient cannot part them.
  if (options.breaks_symmetry) fit.shake(start);
  const auto loss = [&](Weights weights, std::span<double> gradient) { return objective->evaluate(weights, gradient); };
  Minimum minimum = fit.run(loss, std::move(start));
  if (options.entropy > 0) {
    // Entropy only sharpens what is there, so the known cells have had their say first.
    const int iterations_before = minimum.iterations;
    objective->add_entropy(options.entropy);
    minimum = fit.run(loss, std::move(minimum.point));
    minimum.iterations += iterations_before;
  }
  if (options.criterion || criterion == Criterion::likelihood || !Tempering::suits(network))
    return {criterion, std::move(minimum)};

  const Tempering tempering(network, evidence, options.solving);
  if (!tempering.is_overconfident(minimum.point)) return {criterion, std::move(minimum)};
  std::vector<double> best =
      tempering.best_between(minimum.point, fit_without_links(network, survey, loss, options, minimum.point));
  const bool is_tempered = best != minimum.point;
  minimum.point = std::move(best);
  return {criterion, std::move(minimum), is_tempered};
}

}  // namespace rsmap
