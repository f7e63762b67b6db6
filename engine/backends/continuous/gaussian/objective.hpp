#pragma once

#include "backends/continuous/algebra/precision.hpp"
#include "backends/continuous/terms.hpp"

namespace rsmap::continuous {

/// The terms' total score, and its quadratic expansion about a point.
class Objective : public Terms {
 public:
  /// Any two reals of one of the `blocks` get a slot in the precision, even if no member joins them.
  Objective(const Group& group, Weights weights, const Lists<int>& blocks = {})
      : Objective(Terms(group, weights), blocks) {}
  explicit Objective(Terms terms, const Lists<int>& blocks = {});

  /// Returns the score, and fills `gradient` and the entries of `precision`, which is minus the Hessian.
  double expand(const Point& point, Curvature curvature);
  /// As add_features(), but averaged over a Gaussian, to second order. `covariances` are those of `precision`.
  void add_expected_features(const Point& mean, std::span<const double> covariances, std::span<const int> members,
                             double share, std::span<double> totals);
  /// The part of `covariances` that concerns the reals of one block.
  [[nodiscard]] Matrix block_of(std::span<const double> covariances, std::span<const int> reals) const;
  [[nodiscard]] std::vector<double> variances(std::span<const double> covariances) const;

  std::vector<double> gradient;
  Precision precision;

 private:
  /// For each member, where the outputs after the gradient go in the precision.
  Lists<size_t> slots_;
};

/// The memory that an Objective for the group would need.
double objective_bytes(const Group& group);

}  // namespace rsmap::continuous
