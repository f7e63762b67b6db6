#pragma once

#include "learn/minimise.hpp"
#include "learn/standardiser.hpp"
#include "solve/question.hpp"

namespace rsmap {

struct FitOptions {
  double prior_variance = 10;
  double l1 = 0;
  /// Whether the priors see features centred and scaled, rather than as they are.
  bool standardises = true;
  int iterations = 500;
  std::optional<double> tolerance;
  /// Weights to continue from; empty for none.
  std::vector<double> start;
  /// Whether the prior's mean is `start` rather than 0.
  bool prior_at_start = false;
  /// Empty, or for each weight whether it stays as it starts.
  std::vector<bool> frozen;
  /// Whether to start from small random weights rather than none.
  bool breaks_symmetry = false;
  /// Inference runs at every iteration, so less of it counts as cheap.
  SolveOptions solving{.sweeps = 100, .exact_allowance = 1U << 22U};
};

/// A loss under the priors, as a function of standardised parameters.
class WeightFit {
 public:
  /// Only the layout of the network's weights is used. The options must outlive it.
  WeightFit(const Network& network, const FeatureSurvey& survey, const FitOptions& options);

  /// The minimum's point holds the weights, in the user's units, as `start` does.
  Minimum run(const Differentiable& loss, std::vector<double> start) const;
  /// Adds small random amounts.
  void shake(std::span<double> weights) const;

 private:
  struct Kind {
    double precision;
    /// The standardised weight for a parameter of 1. A bias that counts many rows would otherwise be far steeper
    /// than the rest, and slow the optimiser down.
    double unit;
  };
  static constexpr std::uint16_t ordinary = 0;
  static constexpr std::uint16_t flat = 1;

  void add(const Cliques& cliques, const TemplateSurvey& survey);
  /// The parameters that are optimised, for these weights.
  [[nodiscard]] std::vector<double> free_parameters(std::vector<double> weights) const;

  const FitOptions& options_;
  Standardiser standardiser_;
  bool has_reals_ = false;
  std::vector<Kind> kinds_;
  /// For each parameter that is optimised: its weight, and its priors.
  std::vector<std::uint32_t> weight_of_;
  std::vector<std::uint16_t> kind_of_;
  std::vector<float> l1_;
  /// Empty for 0.
  std::vector<double> prior_mean_;
};

}  // namespace rsmap
