#include "backends/continuous/gaussian/laplace.hpp"

#include "backends/continuous/real_failure.hpp"
#include "backends/continuous/start.hpp"
#include "backends/continuous/tails.hpp"

namespace rsmap::continuous {

Laplace::Laplace(const Group& group, Weights weights, const Lists<int>& blocks)
    : objective(group, weights, blocks), most_iterations_(group.option("iterations", 1, 200)) {}

/// A symmetric start, such as 0, can be a saddle or a pit, where there is no slope to follow.
void Laplace::leave_saddle() {
  constexpr int attempts = 2;
  constexpr double nudge = 1e-3;
  Draws draws(objective.group.seed());
  for (int attempt = 0; attempt < attempts && !peak_.converged && peak_.iterations < most_iterations_; ++attempt) {
    Point point = peak_.point;
    add_scaled(point, draws.normals(point.size()), nudge);
    if (!std::isfinite(objective.score(point))) continue;
    Peak other = climb(objective, std::move(point), most_iterations_ - peak_.iterations);
    peak_.iterations = other.iterations += peak_.iterations;
    if (other.score > peak_.score) peak_ = std::move(other);
  }
}

void Laplace::factorise_at_peak() {
  const Group& group = objective.group;
  Precision& precision = objective.precision;
  if (peak_.converged && precision.is_firm()) return;
  if (group.quadratic) group.diverges(precision.loose_variable());
  peak_.converged = false;
  for (const Curvature curvature : {Curvature::exact, Curvature::gauss_newton}) {
    objective.expand(peak_.point, curvature);
    if (precision.factorise() && precision.is_firm()) return;
  }
  throw RealFailure(
      "nothing anchors it at the best point found: the integral over it diverges, or else the score has no rounded "
      "peak, and needs USING particles",
      group.reals[precision.loose_variable()], -1);
}

Fit Laplace::fit(std::span<const int> labels, Reduction reduction) {
  objective.set_labels(labels);
  return refit(reduction);
}

Fit Laplace::refit(Reduction reduction) {
  const bool quadratic = objective.group.quadratic;
  covariances_.clear();
  std::optional<Point> start =
      !start_.empty() && std::isfinite(objective.score(start_)) ? start_ : find_start(objective);
  if (!start) return {};
  peak_ = climb(objective, std::move(*start), most_iterations_);
  if (!quadratic && !peak_.converged) leave_saddle();
  check_tails(objective, peak_.point, reduction);
  factorise_at_peak();
  const double log_z = peak_.score + objective.precision.log_volume();
  const Status status = quadratic ? Status::exact : peak_.converged ? Status::converged : Status::not_converged;
  return {reduction == Reduction::sum ? log_z : peak_.score,
          peak_.point,
          {status, quadratic ? 0 : peak_.iterations, log_z}};
}

const std::vector<double>& Laplace::covariances() {
  if (covariances_.empty()) covariances_ = objective.precision.covariances();
  return covariances_;
}

Moments Laplace::moments() { return {peak_.point, objective.variances(covariances())}; }

Point Laplace::draw(Draws& draws) {
  Point point = objective.precision.colour(draws.normals(peak_.point.size()));
  add_scaled(point, peak_.point, 1);
  return point;
}

void Laplace::add_features(double share, std::span<double> totals) {
  objective.add_expected_features(peak_.point, covariances(), objective.all_members, share, totals);
}

}  // namespace rsmap::continuous
