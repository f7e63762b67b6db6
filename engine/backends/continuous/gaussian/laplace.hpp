#pragma once

#include "backends/continuous/conditional.hpp"
#include "backends/continuous/gaussian/climb.hpp"

namespace rsmap::continuous {

/// The Gaussian that has the score's peak and its curvature there. For a quadratic score, that is exact.
class Laplace final : public Conditional {
 public:
  Laplace(const Group& group, Weights weights) : Laplace(Terms(group, weights)) {}
  explicit Laplace(Terms terms);

  /// Later fits begin here rather than at START, if their score here is finite.
  void start_from(Point point) { start_ = std::move(point); }

  Fit fit(std::span<const int> labels, Reduction reduction) override;
  /// The same under whatever labels the objective has.
  Fit refit(Reduction reduction);
  Moments moments() override;
  Point draw(Draws& draws) override;
  void add_features(double share, std::span<double> totals) override;

 private:
  void leave_saddle();
  void factorise_at_peak();
  const std::vector<double>& covariances();

  Objective objective_;
  int most_iterations_;
  Point start_;
  Peak peak_;
  std::vector<double> covariances_;
};

}  // namespace rsmap::continuous
