#pragma once

#include <cmath>
#include <deque>
#include <span>
#include <vector>

#include "learn/coordinates.hpp"

namespace rsmap {

/// L-BFGS's picture of the inverse Hessian: a multiple of the identity, corrected by the latest steps. Scaling
/// each feature by its frequency instead takes more steps, since overlapping features leave it to the prior to share
/// out their weight.
template <class Stored>
class StepHistory {
 public:
  StepHistory(size_t size, size_t capacity) : size_(size), capacity_(capacity) {}

  [[nodiscard]] bool empty() const { return steps_.empty(); }
  void clear() { steps_.clear(); }

  /// A step along which the function does not bend upwards is left out.
  void remember(const double* from, const double* to, const double* slope_before, const double* slope_after) {
    Step step;
    if (steps_.size() == capacity_) {
      step = std::move(steps_.back());
      steps_.pop_back();
    }
    step.move.resize(size_);
    step.turn.resize(size_);
    step.bend = sum_of_coordinates(size_, [=, move = step.move.data(), turn = step.turn.data()](size_t i) {
      move[i] = static_cast<Stored>(to[i] - from[i]);
      turn[i] = move[i] == 0 ? 0 : static_cast<Stored>(slope_after[i] - slope_before[i]);
      return double{move[i]} * turn[i];
    });
    const double length =
        sum_of_coordinates(size_, [turn = step.turn.data()](size_t i) { return double{turn[i]} * turn[i]; });
    if (!(step.bend > 0 && length > 0 && length < HUGE_VAL)) return;
    scale_ = step.bend / length;
    steps_.push_front(std::move(step));
  }

  /// Sets `direction` to minus the inverse Hessian times `slope`, by the two-loop recursion. Each pass finishes one
  /// correction and measures the next.
  void find_direction(const double* slope, double* direction) {
    if (empty()) return for_each_coordinate(size_, [&](size_t i) { direction[i] = -slope[i]; });
    const auto add_and_measure = [&](const double* from, double sign, const std::vector<Stored>& term, double factor,
                                     const std::vector<Stored>& ruler) {
      return sum_of_coordinates(size_, [=, term = term.data(), ruler = ruler.data()](size_t i) {
        return (direction[i] = sign * from[i] + factor * term[i]) * ruler[i];
      });
    };
    Step& latest = steps_.front();
    latest.share = add_and_measure(slope, -1, latest.move, 0, latest.move) / latest.bend;
    for (size_t age = 1; age < steps_.size(); ++age) {
      const Step& newer = steps_[age - 1];
      steps_[age].share = add_and_measure(direction, 1, newer.turn, -newer.share, steps_[age].move) / steps_[age].bend;
    }
    double measured = sum_of_coordinates(
        size_, [direction, turn = steps_.back().turn.data(), scale = scale_, share = steps_.back().share](size_t i) {
          return (direction[i] = (direction[i] - share * turn[i]) * scale) * turn[i];
        });
    for (size_t age = steps_.size(); age-- > 0;) {
      const Step& step = steps_[age];
      measured = add_and_measure(direction, 1, step.move, step.share - measured / step.bend,
                                 age > 0 ? steps_[age - 1].turn : step.move);
    }
  }

 private:
  struct Step {
    std::vector<Stored> move;
    /// The change of the gradient. Coordinates that stood still say nothing about the others' curvature.
    std::vector<Stored> turn;
    double bend = 0;
    double share = 0;
  };

  size_t size_;
  size_t capacity_;
  /// The latest first.
  std::deque<Step> steps_;
  double scale_ = 1;
};

}  // namespace rsmap
