#include "learn/boosting/boost.hpp"

#include "learn/boosting/rounds.hpp"
#include "learn/boosting/vocabulary.hpp"

namespace rsmap {
namespace {

/// The options for an ordinary fit beside the rounds.
LearnOptions for_plain_fit(LearnOptions learning) {
  learning.criterion.reset();
  learning.iterations = LearnOptions().iterations;
  return learning;
}

/// Fits the templates that take no rules, and the biases of those that do.
Minimum fit_plain_weights(const Unrolled& unrolled, const Evidence& evidence, const LearnOptions& learning,
                          std::vector<double> weights) {
  LearnOptions plain = for_plain_fit(learning);
  plain.breaks_symmetry = false;
  plain.frozen.assign(weights.size(), false);
  plain.start = std::move(weights);
  for (size_t index = 0; index < unrolled.model.templates.size(); ++index) {
    if (!boosting::takes_rules(unrolled.model.templates[index])) continue;
    const Cliques& cliques = unrolled.network.templates[index];
    for (size_t feature = Cliques::bias + 1; feature < cliques.features.size(); ++feature)
      cliques.for_each_weight(feature, [&](size_t /*row*/, size_t weight) { plain.frozen[weight] = true; });
  }
  return learn(unrolled.network, evidence, plain).minimum;
}

bool has_learned_template_without_rules(const ModelPlan& model) {
  return std::any_of(model.templates.begin(), model.templates.end(), [](const TemplatePlan& plan) {
    return plan.scoring == TemplatePlan::Scoring::learned && !boosting::takes_rules(plan);
  });
}

}  // namespace

Learned boost(Unrolled& unrolled, const Evidence& evidence, const LearnOptions& learning,
              const BoostingOptions& options) {
  const bool has_reals = unrolled.network.real.size() > 0;
  const bool has_plain_weights = has_reals || has_learned_template_without_rules(unrolled.model);
  // Entropy only sharpens what is there, so the known cells have their say first.
  LearnOptions supervised = learning;
  supervised.entropy = 0;

  std::vector<double> weights = learning.start;
  weights.resize(unrolled.network.weight_count);
  if (learning.breaks_symmetry) {
    // Nothing pulls the labels of a variable that is never known apart, until a linear model has given them meanings.
    weights = learn(unrolled.network, evidence, for_plain_fit(supervised)).minimum.point;
  } else if (has_plain_weights && !has_reals) {
    // The rounds leave REAL variables out, so biases that make up for their cliques would only mislead them.
    weights = fit_plain_weights(unrolled, evidence, supervised, std::move(weights)).point;
  }
  Minimum minimum = boosting::run_rounds(unrolled, evidence, std::move(weights), supervised, options);
  if (learning.entropy > 0) {
    const int rounds_before = minimum.iterations;
    minimum = boosting::run_rounds(unrolled, evidence, std::move(minimum.point), learning, options);
    minimum.iterations += rounds_before;
  }
  if (has_plain_weights) {
    Minimum refitted = fit_plain_weights(unrolled, evidence, learning, std::move(minimum.point));
    minimum = {std::move(refitted.point), refitted.value, minimum.iterations,
               std::max(minimum.ending, refitted.ending)};
  }
  return {Criterion::likelihood, std::move(minimum)};
}

}  // namespace rsmap
