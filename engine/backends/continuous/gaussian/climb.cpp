#include "backends/continuous/gaussian/climb.hpp"

namespace rsmap::continuous {
namespace {

Peak solve_quadratic(Objective& objective, Point point) {
  const double score = objective.expand(point, Curvature::exact);
  if (!objective.precision.factorise()) return {std::move(point), score, 1, false};
  add_scaled(point, objective.precision.solve(objective.gradient), 1);
  // Once more, to win back the digits that a distant start has cost.
  objective.expand(point, Curvature::exact);
  add_scaled(point, objective.precision.solve(objective.gradient), 1);
  const double best = objective.score(point);
  return {std::move(point), best, 1, true};
}

class Climber {
 public:
  Climber(Objective& objective, Point point) : objective_(objective), peak_{std::move(point)} {}

  Peak run(int most_iterations) {
    constexpr size_t worth_reporting = 10000;  // a smaller climb is one of many, whose owner has more to say
    std::function<std::string()> describe;
    if (peak_.point.size() >= worth_reporting)
      describe = [&] { return fmt::format("iteration {}, score {:.9g}", peak_.iterations, peak_.score); };
    const Control& control = objective_.group.model.options.control;
    for (bool going = true; going;)
      going = iterate() && peak_.iterations < most_iterations && control.proceed(describe);
    return std::move(peak_);
  }

 private:
  static constexpr double least_damping = 1e-9;
  static constexpr double first_damping = 1e-7;
  static constexpr double most_damping = 1e30;

  bool factorise() {
    if (damping_ == 0) return objective_.precision.factorise();
    std::vector<double> added(peak_.point.size());
    for (int real = 0; real < std::ssize(added); ++real) {
      const double bend = std::abs(objective_.precision.diagonal(real));
      // Where the score is straight, a step should be about the size of the value itself.
      const double pull = std::abs(objective_.gradient[real]) / (1 + std::abs(peak_.point[real]));
      added[real] = damping_ * (bend + pull > 0 ? bend + pull : 1);
    }
    return objective_.precision.factorise(added);
  }

  void raise_damping(double factor) { damping_ = std::max(damping_ * factor, first_damping); }

  /// Returns whether the curvature is exact.
  bool expand_and_factorise() {
    constexpr int patience_with_gauss_newton = 12;
    constexpr int pause_after_failure = 4;
    if ((near_ || peak_.iterations > patience_with_gauss_newton) && peak_.iterations >= newton_from_) {
      peak_.score = objective_.expand(peak_.point, Curvature::exact);
      if (factorise()) return true;
      newton_from_ = peak_.iterations + pause_after_failure;
    }
    peak_.score = objective_.expand(peak_.point, Curvature::gauss_newton);
    while (damping_ < most_damping && !factorise()) raise_damping(30);
    return false;
  }

  bool try_step(std::span<const double> step, double length) {
    trial_ = peak_.point;
    add_scaled(trial_, step, length);
    const double score = objective_.score(trial_);
    if (!(score > peak_.score) || std::isinf(score)) return false;
    peak_.point.swap(trial_);
    peak_.score = score;
    return true;
  }

  /// Shortening a step is cheaper than factorising again. Returns whether it went uphill.
  bool advance(std::span<const double> step) {
    if (try_step(step, 1)) {
      damping_ = damping_ > least_damping ? damping_ / 10 : 0;
      return true;
    }
    for (const double length : {0.4, 0.1}) {
      if (!try_step(step, length)) continue;
      raise_damping(4);
      return true;
    }
    raise_damping(100);
    return false;
  }

  /// Returns whether to go on.
  bool iterate() {
    // A gain is in nats, so these mean the same whatever the units of the variables.
    constexpr double settled_gain = 1e-7;
    constexpr double lost_in_rounding = 1e-4;
    ++peak_.iterations;
    const bool is_newton = expand_and_factorise() && damping_ == 0;
    if (damping_ >= most_damping) return false;
    const std::vector<double> step = objective_.precision.solve(objective_.gradient);
    const double gain = dot(objective_.gradient, step) / 2;
    const bool settled = gain < settled_gain + 1e-14 * std::abs(peak_.score);
    const bool moved = advance(step);
    near_ = gain < 1;
    peak_.converged = is_newton && (settled || (!moved && gain < lost_in_rounding));
    if (peak_.converged) return false;
    if (!settled) return true;
    // Damping or Gauss-Newton may hide a way up, so a plain Newton step has the last word.
    if (peak_.score < score_at_last_stall_ + lost_in_rounding) return false;
    score_at_last_stall_ = peak_.score;
    damping_ = 0;
    newton_from_ = 0;
    return true;
  }

  Objective& objective_;
  Peak peak_;
  Point trial_;
  double damping_ = 0;
  bool near_ = false;
  int newton_from_ = 0;
  double score_at_last_stall_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

Peak climb(Objective& objective, Point point, int most_iterations) {
  if (objective.group.quadratic) return solve_quadratic(objective, std::move(point));
  return Climber(objective, std::move(point)).run(most_iterations);
}

}  // namespace rsmap::continuous
