#pragma once

#include "learn/feature_survey.hpp"

namespace rsmap {

/// Maps the optimiser's parameters to weights in the user's units, as if each numeric feature had been centred and
/// scaled to unit variance. Neither the prior nor the optimiser's progress then depends on units.
class Standardiser {
 public:
  Standardiser(const Network& network, const FeatureSurvey& survey);

  /// All three work in place.
  void to_weights(std::span<double> values) const;
  void to_parameters(std::span<double> values) const;
  /// The chain rule: from a gradient in the weights to one in the parameters.
  void to_parameter_gradient(std::span<double> gradient) const;

 private:
  /// The first weights of a feature, its bias and its missing indicator. If it is centred, each has `count` of them.
  struct Adjustment {
    size_t feature;
    size_t bias;
    size_t missing;
    size_t count;
    double mean;
    double scale;
  };

  void add(const Cliques& cliques, std::span<const FeatureMoments> moments, size_t index);
  /// Moves the bias by `sign` times what centring the feature takes from it.
  static void shift(const Adjustment& adjustment, double sign, std::span<double> values);

  std::vector<Adjustment> adjustments_;
};

}  // namespace rsmap
