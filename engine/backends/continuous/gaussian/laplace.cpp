#include "backends/continuous/gaussian/laplace.hpp"

#include "backends/continuous/real_failure.hpp"
#include "backends/continuous/start.hpp"
#include "backends/continuous/tails.hpp"

namespace rsmap::continuous {

Laplace::Laplace(Terms terms)
    : objective_(std::move(terms)), most_iterations_(objective_.group.option("iterations", 1, 200)) {}

/// A symmetric start, such as 0, can be a saddle or a pit, where there is no slope to follow.
void Laplace::leave_saddle() {
  constexpr int attempts = 2;
  constexpr double nudge = 1e-3;
  Draws draws(objective_.group.seed());
  for (int attempt = 0; attempt < attempts && !peak_.converged && peak_.iterations < most_iterations_; ++attempt) {
    Point point = peak_.point;
    add_scaled(point, draws.normals(point.size()), nudge);
    if (!std::isfinite(objective_.score(point))) continue;
    Peak other = climb(objective_, std::move(point), most_iterations_ - peak_.iterations);
    peak_.iterations = other.iterations += peak_.iterations;
    if (other.score > peak_.score) peak_ = std::move(other);
  }
}

void Laplace::factorise_at_peak() {
  const Group& group = objective_.group;
  Precision& precision = objective_.precision;
  if (peak_.converged && precision.is_firm()) return;
  if (group.quadratic) group.diverges(precision.loose_variable());
  peak_.converged = false;
  for (const Curvature curvature : {Curvature::exact, Curvature::gauss_newton}) {
    objective_.expand(peak_.point, curvature);
    if (precision.factorise() && precision.is_firm()) return;
  }
  throw RealFailure(
      "nothing anchors it at the best point found: the integral over it diverges, or else the score has no rounded "
      "peak, and needs USING particles",
      group.reals[precision.loose_variable()], -1);
}

Fit Laplace::fit(std::span<const int> labels, Reduction reduction) {
  objective_.set_labels(labels);
  return refit(reduction);
}

Fit Laplace::refit(Reduction reduction) {
  const bool quadratic = objective_.group.quadratic;
  covariances_.clear();
  std::optional<Point> start =
      !start_.empty() && std::isfinite(objective_.score(start_)) ? start_ : find_start(objective_);
  if (!start) return {};
  peak_ = climb(objective_, std::move(*start), most_iterations_);
  if (!quadratic && !peak_.converged) leave_saddle();
  check_tails(objective_, peak_.point, reduction);
  factorise_at_peak();
  const double log_z = peak_.score + objective_.precision.log_volume();
  const Status status = quadratic ? Status::exact : peak_.converged ? Status::converged : Status::not_converged;
  return {reduction == Reduction::sum ? log_z : peak_.score,
          peak_.point,
          {status, quadratic ? 0 : peak_.iterations, log_z}};
}

const std::vector<double>& Laplace::covariances() {
  if (covariances_.empty()) covariances_ = objective_.precision.covariances();
  return covariances_;
}

Moments Laplace::moments() { return {peak_.point, objective_.variances(covariances())}; }

Point Laplace::draw(Draws& draws) {
  Point point = objective_.precision.colour(draws.normals(peak_.point.size()));
  add_scaled(point, peak_.point, 1);
  return point;
}

void Laplace::add_features(double share, std::span<double> totals) {
  objective_.add_expected_features(peak_.point, covariances(), objective_.all_members, share, totals);
}

}  // namespace rsmap::continuous
