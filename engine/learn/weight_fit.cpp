#include "learn/weight_fit.hpp"

#include <cmath>

#include "backends/continuous/real_failure.hpp"
#include "learn/coordinates.hpp"
#include "support/random.hpp"

namespace rsmap {

WeightFit::WeightFit(const Network& network, const FeatureSurvey& survey, const FitOptions& options)
    : options_(options),
      standardiser_(network, options.standardises ? survey : FeatureSurvey()),
      kinds_{{1 / options.prior_variance, 1}, {1e-30, 1}} {
  for (size_t index = 0; index < survey.size(); ++index) add(network.templates[index], survey[index]);
  if (options.prior_at_start && !options.start.empty()) prior_mean_ = free_parameters(options.start);
}

void WeightFit::add(const Cliques& cliques, const TemplateSurvey& survey) {
  has_reals_ = has_reals_ || survey.has_reals;
  // The weights of a feature of which the data say nothing stay as they are, unless centring a number moves them.
  std::vector<bool> is_moved(cliques.features.size(), !survey.is_complete);
  for (const Feature& feature : cliques.features) {
    if (feature.missing >= 0) is_moved[feature.missing] = true;
  }
  for (size_t feature = 0; feature < cliques.features.size(); ++feature) {
    const FeatureMoments& moments = survey.features[feature];
    if (moments.count == 0 && !is_moved[feature]) continue;
    const bool is_bias = feature == Cliques::bias;
    // A Gaussian's weights grow with the square of its mean over its spread, which no prior could foresee.
    const bool is_flat = moments.reads_reals || (is_bias && survey.has_reals);
    std::uint16_t kind = is_flat ? flat : ordinary;
    if (is_bias && survey.rows_per_clique > 1 && kinds_.size() <= UINT16_MAX) {
      const double unit = 1 / survey.rows_per_clique;
      kinds_.push_back({kinds_[kind].precision * unit * unit, unit});
      kind = kinds_.size() - 1;
    }
    cliques.for_each_weight(feature, [&](size_t /*row*/, size_t weight) {
      if (!options_.frozen.empty() && options_.frozen[weight]) return;
      weight_of_.push_back(weight);
      kind_of_.push_back(kind);
      if (options_.l1 > 0) l1_.push_back(is_bias || is_flat ? 0 : static_cast<float>(std::min(options_.l1, 1e30)));
    });
  }
}

std::vector<double> WeightFit::free_parameters(std::vector<double> weights) const {
  standardiser_.to_parameters(weights);
  std::vector<double> parameters(weight_of_.size());
  for (size_t i = 0; i < parameters.size(); ++i) parameters[i] = weights[weight_of_[i]] / kinds_[kind_of_[i]].unit;
  return parameters;
}

void WeightFit::shake(std::span<double> weights) const {
  constexpr double amplitude = 0.2;
  Random random(options_.solving.seed, 0);
  standardiser_.to_parameters(weights);
  for (size_t i = 0; i < weight_of_.size(); ++i)
    weights[weight_of_[i]] += (random.uniform() - 0.5) * amplitude * kinds_[kind_of_[i]].unit;
  standardiser_.to_weights(weights);
}

Minimum WeightFit::run(const Differentiable& loss, std::vector<double> start) const {
  std::vector<double> parameters = free_parameters(start);
  std::vector<double> weights = start;
  // Converting to weights works in place, so it must find the parameters of the frozen ones afresh each time.
  std::vector<std::pair<size_t, double>> held;
  standardiser_.to_parameters(weights);
  for (size_t weight = 0; weight < options_.frozen.size(); ++weight) {
    if (options_.frozen[weight] && (weights[weight] != 0 || start[weight] != 0))
      held.emplace_back(weight, weights[weight]);
  }
  start = std::vector<double>();
  const auto set_weights = [&](std::span<const double> point) {
    for (const auto& [weight, parameter] : held) weights[weight] = parameter;
    for_each_coordinate(point.size(), [&](size_t i) { weights[weight_of_[i]] = point[i] * kinds_[kind_of_[i]].unit; });
    standardiser_.to_weights(weights);
  };

  std::vector<double> slopes(weights.size());
  bool has_started = false;
  const auto posterior = [&](std::span<const double> point, std::span<double> gradient) {
    set_weights(point);
    Height height;
    try {
      height = loss(weights, slopes);
    } catch (const RealFailure&) {
      if (!has_started) throw;
      return Height{HUGE_VAL};  // the step has gone past the weights for which the integral exists
    }
    standardiser_.to_parameter_gradient(slopes);
    height.value += sum_of_coordinates(point.size(), [&](size_t i) {
      const double gap = prior_mean_.empty() ? point[i] : point[i] - prior_mean_[i];
      const Kind& kind = kinds_[kind_of_[i]];
      const double pull = kind.precision * gap;
      gradient[i] = slopes[weight_of_[i]] * kind.unit + pull;
      return std::isfinite(gradient[i]) ? pull * gap / 2 : NAN;
    });
    if (!std::isfinite(height.value)) {
      if (!has_started) fail("the scores at the starting weights are too large to work with: scale the features down");
      height.value = HUGE_VAL;
    }
    has_started = true;
    return height;
  };
  // The way to a narrow Gaussian is a long, curved valley, where small gains do not mean that the end is near.
  const double tolerance = options_.tolerance.value_or(has_reals_ ? 1e-11 : 1e-5);
  Minimum minimum =
      minimise(posterior, std::move(parameters), {options_.iterations, tolerance, l1_, options_.solving.control});
  set_weights(minimum.point);
  minimum.point = std::move(weights);
  return minimum;
}

}  // namespace rsmap
