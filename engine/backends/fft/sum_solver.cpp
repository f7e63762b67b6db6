#include "backends/fft/sum_solver.hpp"

#include <optional>

#include "backends/fft/convolution_tree.hpp"
#include "network/sum_clique.hpp"
#include "support/log_math.hpp"

namespace rsmap::fft {
namespace {

/// Each variable's window, from a weight for each label. Labels whose weight is `nothing` are left out.
template <class Add>
std::vector<Window> make_leaves(const Lists<int>& steps, std::span<const double> weights, double nothing,
                                const Add& add) {
  std::vector<Window> leaves(steps.size());
  for (size_t variable = 0; variable < steps.size(); ++variable) {
    int least = INT32_MAX;
    int most = 0;
    for (size_t label = steps.offset(variable); label < steps.offset(variable + 1); ++label) {
      if (weights[label] == nothing) continue;
      least = std::min(least, steps.items()[label]);
      most = std::max(most, steps.items()[label]);
    }
    Window& leaf = leaves[variable] = {least, std::vector<double>(most - least + 1, nothing)};
    for (size_t label = steps.offset(variable); label < steps.offset(variable + 1); ++label) {
      if (weights[label] != nothing)
        leaf.values[steps.items()[label] - least] = add(leaf.values[steps.items()[label] - least], weights[label]);
    }
  }
  return leaves;
}

/// Calls visit(label, the window's value at its step) for each label within its variable's window.
template <class Visit>
void for_each_label(const Lists<int>& steps, const std::vector<Window>& windows, const Visit& visit) {
  for (size_t variable = 0; variable < steps.size(); ++variable) {
    const Window& window = windows[variable];
    for (size_t label = steps.offset(variable); label < steps.offset(variable + 1); ++label) {
      const int step = steps.items()[label];
      if (step >= window.first && step < window.end()) visit(label, window.values[step - window.first]);
    }
  }
}

/// Doubles hold a distribution only near its mean, and a score can pull the sum far from there. Multiplying each label
/// by exp(tilt * step) moves the mean wherever it is needed, and is undone exactly afterwards. Each tilt also bounds
/// the weight of every other sum, so the search stops when no sum that is left could matter.
class TiltedSolver {
 public:
  explicit TiltedSolver(const SumProblem& problem)
      : problem_(problem),
        steps_(problem.steps),
        bounds_(problem.scores.size(), -impossible),
        probabilities_(problem.fields.size()),
        solution_{std::vector(bounds_.size(), impossible), std::vector(probabilities_.size(), impossible)} {
    Lists<int> possible;
    for (size_t variable = 0; variable < steps_.size(); ++variable, possible.close()) {
      for (size_t label = steps_.offset(variable); label < steps_.offset(variable + 1); ++label) {
        if (problem.fields[label] != impossible) possible.push(steps_.items()[label]);
      }
    }
    const std::vector<bool> reachable = reachable_sums(possible, bounds_.size());
    for (size_t sum = 0; sum < bounds_.size(); ++sum) {
      if (!reachable[sum]) bounds_[sum] = impossible;
    }
  }

  /// Empty if some sum that matters is out of reach of every tilt, as in a deep gap between two peaks.
  std::optional<SumSolution> solve() {
    constexpr int most_rounds = 400;
    tilt_by(0);
    for (int round = 0, aimed_at = -1; round < most_rounds; ++round) {
      const int target = most_promising();
      if (target < 0) return std::move(solution_);
      // Aiming is cheap, and tightens the bounds; the tree is run only once they have settled on a place.
      if (std::abs(target - mean_) > std::max(0.6, deviation_) && target != aimed_at) {
        aim_at(aimed_at = target);
        continue;
      }
      if (!cover(target) && most_promising() == target) return std::nullopt;
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] int most_promising() const {
    constexpr double negligible = -23;
    int best = -1;
    double best_weight = covered_weight_ + negligible - std::log(static_cast<double>(bounds_.size()));
    for (int sum = 0; sum < std::ssize(bounds_); ++sum) {
      if (bounds_[sum] + problem_.scores[sum] > best_weight) best_weight = bounds_[best = sum] + problem_.scores[sum];
    }
    return best;
  }

  void tilt_by(double tilt) {
    problem_.control.proceed();
    tilt_ = tilt;
    log_total_ = mean_ = 0;
    double variance = 0;
    for (size_t variable = 0; variable < steps_.size(); ++variable) {
      const std::span<const int> steps = steps_[variable];
      const std::span<double> own = std::span(probabilities_).subspan(steps_.offset(variable), steps.size());
      for (size_t label = 0; label < steps.size(); ++label)
        own[label] = problem_.fields[steps_.offset(variable) + label] + tilt * steps[label];
      log_total_ += softmax(own);
      const double mean = std::inner_product(own.begin(), own.end(), steps.begin(), 0.0);
      for (size_t label = 0; label < steps.size(); ++label)
        variance += own[label] * (steps[label] - mean) * (steps[label] - mean);
      mean_ += mean;
    }
    deviation_ = std::sqrt(variance);
    for (size_t sum = 0; sum < bounds_.size(); ++sum)
      bounds_[sum] = std::min(bounds_[sum], untilted(static_cast<int>(sum), 0));
  }

  [[nodiscard]] double untilted(int sum, double log_probability) const {
    return log_probability + log_total_ - tilt_ * sum;
  }

  /// Newton's method, kept within a bracket.
  void aim_at(int target) {
    constexpr int most_steps = 100;
    double low = impossible;
    double high = -impossible;
    double longest = 2;
    for (int step = 0; step < most_steps && std::abs(target - mean_) > std::max(0.3, deviation_ / 2);
         ++step, longest *= 2) {
      (mean_ < target ? low : high) = tilt_;
      const double next = tilt_ + std::clamp((target - mean_) / (deviation_ * deviation_), -longest, longest);
      tilt_by(next > low && next < high ? next : (low + high) / 2);
    }
  }

  /// Takes in every open sum whose probability is reliable under this tilt. Returns whether the target was one.
  bool cover(int target) {
    constexpr double dropped = 1e-24;
    constexpr double reliable = 1e-8;
    const ConvolutionTree tree(make_leaves(steps_, probabilities_, 0, std::plus()), convolve_linear, dropped,
                               problem_.control);
    const Window& root = tree.root();
    const double least = reliable * largest(root.values);
    Window function{root.first, std::vector(root.values.size(), impossible)};
    for (int sum = 0; sum < std::ssize(bounds_); ++sum) {
      const double probability = sum >= root.first && sum < root.end() ? root.values[sum - root.first] : 0;
      if (bounds_[sum] == impossible) continue;
      bounds_[sum] = probability < least ? std::min(bounds_[sum], untilted(sum, std::log(probability + 1e-5 * least)))
                                         : impossible;
      if (probability < least) continue;
      solution_.sums[sum] = untilted(sum, std::log(probability));
      function.values[sum - root.first] = untilted(sum, problem_.scores[sum]);
      covered_weight_ = log_add(covered_weight_, solution_.sums[sum] + problem_.scores[sum]);
    }
    const double shift = exponentiate(function.values, function.values);
    for_each_label(steps_, tree.distribute(std::move(function)), [&](size_t label, double value) {
      solution_.beliefs[label] = log_add(solution_.beliefs[label], std::log(probabilities_[label] * value) + shift);
    });
    return bounds_[target] == impossible;
  }

  const SumProblem& problem_;
  const Lists<int>& steps_;
  /// For each sum that is still open, the most that its weight can be; otherwise minus infinity.
  std::vector<double> bounds_;
  std::vector<double> probabilities_;
  SumSolution solution_;
  double covered_weight_ = impossible;
  double tilt_ = 0;
  double log_total_ = 0;
  double mean_ = 0;
  double deviation_ = 0;
};

/// Exact for everything, but quadratic for marginals.
SumSolution solve_sum_in_logs(const SumProblem& problem, Reduction reduction) {
  const auto add = [&](double a, double b) { return reduction == Reduction::sum ? log_add(a, b) : std::max(a, b); };
  const ConvolutionTree tree(make_leaves(problem.steps, problem.fields, impossible, add),
                             reduction == Reduction::sum ? convolve_log_sum : convolve_log_max, impossible,
                             problem.control);
  const Window& root = tree.root();
  SumSolution solution{std::vector(problem.scores.size(), impossible), std::vector(problem.fields.size(), impossible),
                       true};
  std::copy(root.values.begin(), root.values.end(), solution.sums.begin() + root.first);
  const Window function{root.first, {problem.scores.begin() + root.first, problem.scores.begin() + root.end()}};
  for_each_label(problem.steps, tree.distribute(function),
                 [&](size_t label, double value) { solution.beliefs[label] = problem.fields[label] + value; });
  return solution;
}

}  // namespace

SumSolution solve_sum(const SumProblem& problem, Reduction reduction) {
  constexpr size_t tilting_from = 48;
  std::optional<SumSolution> solution;
  if (reduction == Reduction::sum && problem.scores.size() >= tilting_from) solution = TiltedSolver(problem).solve();
  return solution ? std::move(*solution) : solve_sum_in_logs(problem, reduction);
}

}  // namespace rsmap::fft
