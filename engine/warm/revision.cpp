#include "warm/revision.hpp"

#include "support/log_math.hpp"
#include "warm/ball_network.hpp"
#include "warm/cannot_reuse.hpp"

namespace rsmap {
namespace {

double distance(std::span<const double> a, std::span<const double> b) {
  double result = 0;
  for (size_t label = 0; label < a.size(); ++label) result = std::max(result, std::abs(a[label] - b[label]));
  return result;
}

/// A ball that holds all the effects of its changes.
struct Settled {
  Outcome before;
  BallSolution after;
};

class Revision {
 public:
  Revision(KeptNetwork& network, Outcome& outcome, const SolveOptions& options)
      : network_(network),
        outcome_(outcome),
        options_(options),
        noise_(std::clamp(options.tolerance, 1e-9, SolveOptions().tolerance)),
        graph_(network, outcome.status == Status::converged),
        budget_(std::max(least_budget, graph_.unknown_count(Version::after) / 2)),
        reach_(graph_, budget_) {}

  std::vector<int> run() {
    reach_.grow(graph_.seeds(), first_steps);
    std::vector<Ball> balls = reach_.balls();
    for (int steps = later_steps; !settle_all(balls, steps); steps += steps / 2) balls = reach_.balls();
    revise_outcome(balls);
    std::vector<int> moved;
    for (const Ball& ball : balls) store_beliefs(ball, moved);
    return moved;
  }

 private:
  static constexpr std::int64_t least_budget = 8192;
  static constexpr int first_steps = 5;
  static constexpr int later_steps = 3;
  // As multiples of the noise that belief propagation leaves in a belief.
  static constexpr double worth_writing = 1;
  static constexpr double rim_at_rest = 2;
  static constexpr double reproduced = 8;

  /// Balls only grow, so this names one for good.
  static std::pair<int, size_t> name_of(const Ball& ball) { return {ball.variables[0], ball.variables.size()}; }

  /// Returns false if some ball had to grow.
  bool settle_all(const std::vector<Ball>& balls, int steps) {
    bool all_settled = true;
    for (const Ball& ball : balls) {
      if (settled_.contains(name_of(ball))) continue;
      std::vector<int> restless = settle(ball);
      all_settled = all_settled && restless.empty();
      reach_.grow(std::move(restless), steps);
    }
    return all_settled;
  }

  /// Files the ball as settled, or returns the variables of its rim from which it must grow.
  std::vector<int> settle(const Ball& ball) {
    budget_ -= std::ssize(ball.variables);
    if (budget_ < 0 || !options_.control.proceed()) throw CannotReuse("the changes reach too far");
    BallNetwork edited(graph_, ball, Version::after);
    BallSolution after = converged(edited.solve(options_));
    std::vector<int> restless;
    for (size_t i = 0; i < after.variables.size(); ++i) {
      if (ball.rim.contains(after.variables[i]) && movement(after, i) > rim_at_rest * noise_)
        restless.push_back(after.variables[i]);
    }
    if (restless.empty() && !ball.rim.empty() && rim_decides_seeds(edited, after)) {
      for (const auto& entry : ball.rim) restless.push_back(entry.first);
    }
    if (!restless.empty()) return restless;

    // This checks every assumption at once: the method, the messages from outside, and the drift of earlier warm runs.
    const BallSolution before = converged(BallNetwork(graph_, ball, Version::before).solve(options_));
    for (size_t i = 0; i < before.variables.size(); ++i) {
      if (movement(before, i) > reproduced * noise_) throw CannotReuse("the kept beliefs cannot be reproduced");
    }
    settled_[name_of(ball)] = {before.outcome, std::move(after)};
    return {};
  }

  /// Where order is long-range, a rim can be at rest only because it holds the ball to the old fixed point.
  [[nodiscard]] bool rim_decides_seeds(BallNetwork& edited, const BallSolution& held) const {
    constexpr double most_influence = 0.02;
    SolveOptions rough = options_;
    rough.tolerance = most_influence / 20;
    edited.drop_rim();
    const BallSolution loose = converged(edited.solve(rough));
    for (size_t i = 0; i < held.variables.size(); ++i) {
      if (distance(held.beliefs[i], loose.beliefs[i]) > most_influence &&
          std::binary_search(graph_.seeds().begin(), graph_.seeds().end(), held.variables[i]))
        return true;
    }
    return false;
  }

  static BallSolution converged(BallSolution solution) {
    if (solution.outcome.status > Status::converged) throw CannotReuse("a ball does not converge");
    return solution;
  }

  [[nodiscard]] double movement(const BallSolution& solution, size_t i) const {
    return distance(solution.beliefs[i], network_.belief(solution.variables[i]));
  }

  /// The score of the changed cliques whose cells are all known.
  [[nodiscard]] double constant(Version version) const {
    double score = 0;
    std::vector<int> free;
    for (const int clique : graph_.changed_cliques()) {
      network_.free_variables(clique, free);
      if (free.empty() && exists(network_.clique_fate(clique), version)) network_.add_scores(clique, free, {&score, 1});
    }
    if (score == impossible) throw CannotReuse("the known cells contradict a template");
    return score;
  }

  void revise_outcome(const std::vector<Ball>& balls) {
    Outcome before{.log_z = constant(Version::before)};
    Outcome after{.log_z = constant(Version::after)};
    for (const Ball& ball : balls) {
      const Settled& settled = settled_.at(name_of(ball));
      before.include(settled.before);
      after.include(settled.after.outcome);
    }
    if (after.status < before.status) throw CannotReuse("the status of the other components is not known");
    if (!outcome_.log_z || !before.log_z || !after.log_z) throw CannotReuse("log Z is not known");
    outcome_ = {std::max(outcome_.status, after.status), after.sweeps, *outcome_.log_z + *after.log_z - *before.log_z};
  }

  /// The rim keeps its beliefs, so that the next run measures its movement from where the outside last saw it.
  void store_beliefs(const Ball& ball, std::vector<int>& moved) {
    const BallSolution& after = settled_.at(name_of(ball)).after;
    for (size_t i = 0; i < after.variables.size(); ++i) {
      const int variable = after.variables[i];
      if (ball.rim.contains(variable) || (!ball.rim.empty() && movement(after, i) < worth_writing * noise_)) continue;
      std::copy(after.beliefs[i].begin(), after.beliefs[i].end(), network_.belief(variable).begin());
      moved.push_back(variable);
    }
  }

  KeptNetwork& network_;
  Outcome& outcome_;
  const SolveOptions& options_;
  double noise_;
  EditGraph graph_;
  /// How many more variables may be solved, counting each attempt.
  std::int64_t budget_;
  Reach reach_;
  std::map<std::pair<int, size_t>, Settled> settled_;
};

}  // namespace

std::vector<int> revise_beliefs(KeptNetwork& network, Outcome& outcome, const SolveOptions& options) {
  return Revision(network, outcome, options).run();
}

}  // namespace rsmap
