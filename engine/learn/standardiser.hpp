#pragma once

#include "network/network.hpp"

namespace rsmap {

/// Maps the optimiser's parameters to weights in the user's units, as if each numeric feature had been centred and
/// scaled to unit variance. Neither the prior nor the optimiser's progress then depends on units.
class Standardiser {
 public:
  /// Measures the features of the cliques whose variables are in some block.
  Standardiser(const Network& network, std::span<const int> blocks);

  void to_weights(std::span<const double> parameters, std::span<double> weights) const;
  /// The chain rule, in place: from a gradient in the weights to one in the parameters.
  void to_parameter_gradient(std::span<double> gradient) const;

 private:
  /// The first weights of a feature, its bias and its missing indicator; each has `rows` of them.
  struct Adjustment {
    size_t feature;
    size_t bias;
    size_t missing;
    size_t rows;
    double mean;
    double scale;
  };

  void measure(const Cliques& cliques, std::span<const int> blocks);

  std::vector<Adjustment> adjustments_;
};

}  // namespace rsmap
