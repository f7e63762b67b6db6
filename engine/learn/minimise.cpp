#include "learn/minimise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "learn/step_history.hpp"

namespace rsmap {
namespace {

using Ending = Minimum::Ending;

struct Place {
  std::vector<double> point;
  std::vector<double> gradient;
  /// Without the L1 term.
  Height height;
  double penalty = 0;

  [[nodiscard]] double value() const { return height.value + penalty; }
};

template <class Stored>
class Minimiser {
 public:
  Minimiser(const Differentiable& function, std::vector<double> start, const Descent& descent, size_t remembered)
      : function_(function),
        descent_(descent),
        size_(start.size()),
        here_{std::move(start), std::vector<double>(size_)},
        trial_(here_),
        direction_(size_),
        steepest_(descent.l1.size()),
        history_(size_, remembered) {}

  Minimum run() {
    evaluate(here_);
    first_value_ = here_.value();
    Ending ending = descend();
    if (ending == Ending::stalled && here_.height.quality != Height::Quality::exact && !here_.height.is_partial()) {
      creep();
      if (iterations() == descent_.iterations) ending = Ending::iteration_limit;
    }
    return {std::move(here_.point), here_.height.is_partial() ? NAN : here_.value(), iterations(), ending};
  }

 private:
  static constexpr int patience = 10;

  [[nodiscard]] int iterations() const { return static_cast<int>(gains_.size()) - 1; }
  [[nodiscard]] bool has_l1() const { return !descent_.l1.empty(); }
  [[nodiscard]] const double* slope() const { return (has_l1() ? steepest_ : here_.gradient).data(); }
  [[nodiscard]] double negligible() const { return descent_.tolerance * std::max(1.0, std::abs(here_.value())); }

  Ending descend() {
    double least_steepness = HUGE_VAL;
    for (int blind_steps = 0;;) {
      const double steepness = find_slope();
      if (steepness <= descent_.tolerance) return Ending::converged;
      if (iterations() >= patience && gains_.back() - gains_[iterations() - patience] <= negligible())
        return Ending::converged;
      if (iterations() == descent_.iterations) return Ending::iteration_limit;
      // Without values to go by, only a shrinking gradient shows progress.
      blind_steps = steepness < least_steepness || !goes_by_slopes(here_) ? 0 : blind_steps + 1;
      least_steepness = std::min(least_steepness, steepness);
      if (blind_steps > patience) return Ending::stalled;
      report();

      const double promise = find_direction();
      if (promise > 0 && search_line(promise)) continue;
      // Rounding ends the search near any minimum, once the gain is below the value's last digits.
      if (promise >= 0 && promise <= negligible() && !history_.empty()) return Ending::converged;
      if (history_.empty() && goes_by_slopes(here_))
        return promise <= negligible() ? Ending::converged : Ending::stalled;
      // Approximate inference gives values that disagree with its gradients. The gradients are the ones to trust.
      distrusts_values_ = true;
      history_.clear();
    }
  }

  /// Rprop. Where belief propagation jumps between fixed points, so does the gradient, and no line leads down. Each
  /// coordinate then takes its own steps, which grow while its slope keeps its sign and shrink when it turns.
  /// They circle round the jump, so the answer is their average, with more say for the later ones.
  void creep() {
    constexpr double first_step = 0.02;
    constexpr double longest_step = 0.05;
    constexpr double settled_step = 1e-3;
    constexpr int most_rounds = 120;
    const int last = iterations() + std::min(most_rounds, descent_.iterations - iterations());
    std::vector<double> steps(size_, first_step);
    std::vector<double> average = here_.point;
    std::fill(direction_.begin(), direction_.end(), 0);
    for (int round = 1; iterations() < last; ++round) {
      find_slope();
      report();
      const double squares = sum_of_coordinates(size_, [&](size_t i) {
        const double agreement = -slope()[i] * direction_[i];
        steps[i] = std::min(longest_step, steps[i] * (agreement > 0 ? 1.2 : agreement < 0 ? 0.5 : 1));
        direction_[i] = agreement < 0 || slope()[i] == 0 ? 0 : std::copysign(steps[i], -slope()[i]);
        return slope()[i] == 0 ? 0 : steps[i] * steps[i];
      });
      if (squares < settled_step * settled_step * static_cast<double>(size_)) return;
      const double gain = try_step(1);
      if (!std::isfinite(gain)) return;
      std::swap(here_, trial_);
      gains_.push_back(gains_.back() + gain);
      const double say = 3.0 / (round + 2);
      for_each_coordinate(size_, [&](size_t i) { average[i] = std::lerp(average[i], here_.point[i], say); });
    }
    // What an L1 term has set to 0 stays there.
    for_each_coordinate(size_,
                        [&](size_t i) { direction_[i] = here_.point[i] == 0 ? 0 : average[i] - here_.point[i]; });
    if (std::isfinite(try_step(1))) std::swap(here_, trial_);
  }

  void report() const {
    descent_.control.proceed([&] {
      return fmt::format("learning: iteration {}, objective {}{:.7g}", iterations(),
                         here_.height.is_partial() ? "down by " : "",
                         here_.height.is_partial() ? gains_.back() : here_.value());
    });
  }

  void evaluate(Place& place) const {
    place.height = function_(place.point, place.gradient);
    place.penalty =
        sum_of_coordinates(descent_.l1.size(), [&](size_t i) { return descent_.l1[i] * std::abs(place.point[i]); });
  }

  [[nodiscard]] bool goes_by_slopes(const Place& place) const {
    return distrusts_values_ || place.height.quality >= Height::Quality::noisy;
  }

  /// Returns its length. At a kink of the L1 term, the slope is that of the side that leads down, if one does.
  double find_slope() {
    for_each_coordinate(descent_.l1.size(), [&](size_t i) {
      const double price = descent_.l1[i];
      const double smooth = here_.gradient[i];
      steepest_[i] =
          smooth + (here_.point[i] != 0 ? std::copysign(price, here_.point[i]) : -std::clamp(smooth, -price, price));
    });
    return std::sqrt(sum_of_coordinates(size_, [slope = slope()](size_t i) { return slope[i] * slope[i]; }));
  }

  /// Returns what a whole step would gain if the function were linear.
  double find_direction() {
    history_.find_direction(slope(), direction_.data());
    for_each_coordinate(descent_.l1.size(), [&](size_t i) {
      if (descent_.l1[i] > 0 && here_.point[i] == 0 && direction_[i] * steepest_[i] >= 0) direction_[i] = 0;
    });
    return -along_direction(slope());
  }

  double along_direction(const double* slope) const {
    return sum_of_coordinates(size_,
                              [slope, direction = direction_.data()](size_t i) { return slope[i] * direction[i]; });
  }

  /// Returns the gain. A coordinate with a price stops at zero rather than cross it.
  double try_step(double length) {
    for_each_coordinate(size_, [&](size_t i) { trial_.point[i] = here_.point[i] + length * direction_[i]; });
    for_each_coordinate(descent_.l1.size(), [&](size_t i) {
      if (descent_.l1[i] > 0 && trial_.point[i] * here_.point[i] < 0) trial_.point[i] = 0;
    });
    evaluate(trial_);
    if (!std::isfinite(trial_.value())) return -HUGE_VAL;
    if (!goes_by_slopes(here_) && !goes_by_slopes(trial_)) return here_.value() - trial_.value();
    // Even rough values show a step that has lost all that was gained.
    if (!trial_.height.is_partial() && iterations() > 0 && trial_.value() > first_value_ + negligible())
      return here_.value() - trial_.value();
    return here_.penalty - trial_.penalty + sum_of_coordinates(size_, [&](size_t i) {
             return (here_.point[i] - trial_.point[i]) * (here_.gradient[i] + trial_.gradient[i]) / 2;
           });
  }

  bool search_line(double promise) {
    constexpr int most_trials = 60;
    constexpr int most_disappointments = 12;
    constexpr double least_share = 1e-4;
    constexpr double still_steep = 0.9;
    const auto squares = [&](size_t i) { return direction_[i] * direction_[i]; };
    double length = history_.empty() ? std::min(1.0, 1 / std::sqrt(sum_of_coordinates(size_, squares))) : 1;
    bool has_overshot = false;
    for (int trial = 1, disappointments = 0; trial <= most_trials && disappointments < most_disappointments; ++trial) {
      const double gain = try_step(length);
      const double expected = length * promise;
      if (!(gain >= least_share * expected)) {
        if (std::isfinite(gain) && expected < least_share * negligible()) return false;
        disappointments += std::isfinite(gain) ? 1 : 0;
        has_overshot = true;
        // To the lowest point of the parabola, within reason.
        length *= std::isfinite(gain) ? std::clamp(expected / (2 * (expected - gain)), 0.1, 0.5) : 0.25;
      } else if (!has_overshot && !has_l1() && trial < most_trials &&
                 -along_direction(trial_.gradient.data()) > still_steep * promise) {
        length *= 4;
      } else {
        history_.remember(here_.point.data(), trial_.point.data(), here_.gradient.data(), trial_.gradient.data());
        std::swap(here_, trial_);
        gains_.push_back(gains_.back() + gain);
        return true;
      }
    }
    return false;
  }

  const Differentiable& function_;
  const Descent& descent_;
  size_t size_;
  Place here_;
  Place trial_;
  std::vector<double> direction_;
  /// Only with an L1 term.
  std::vector<double> steepest_;
  StepHistory<Stored> history_;
  /// In all, after each iteration.
  std::vector<double> gains_{0};
  bool distrusts_values_ = false;
  double first_value_ = 0;
};

}  // namespace

Minimum minimise(const Differentiable& function, std::vector<double> start, const Descent& descent) {
  // A short vector can afford a long, exact history, and needs it where features are correlated.
  constexpr size_t affordable = size_t{1} << 19U;
  constexpr size_t usual = 12;
  const size_t size = start.size() + 1;
  if (size * usual < affordable)
    return Minimiser<double>(function, std::move(start), descent, std::min<size_t>(affordable / size, 200)).run();
  return Minimiser<float>(function, std::move(start), descent, size < 4 * affordable ? usual : usual / 2).run();
}

}  // namespace rsmap
