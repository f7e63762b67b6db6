#pragma once

#include "backends/continuous/hybrid/real_clique.hpp"
#include "backends/continuous/solve_with_reals.hpp"

namespace rsmap::continuous {

/// Fills in the reals of some groups, once the discrete variables are solved. Use one for each thread.
class Answers {
 public:
  Answers(Weights weights, const Evidence& evidence, const Question& question, const Solution& solution,
          RealSolution& reals);

  /// A group whose labels are all known.
  void add_alone(const Group& group);
  /// A group that took part in solving the discrete variables.
  void add_coupled(const RealClique& clique);

  /// What these groups add to the solution's outcome, and to each world's score.
  Outcome outcome;
  std::vector<double> scores;

 private:
  void write_moments(const Group& group, const Moments& moments);
  void write_world(size_t world, Terms& terms, Conditional& conditional, const Fit& fit, Draws& draws);
  void add_coupled_moments(const RealClique& clique, Fitter& fitter);
  void add_coupled_worlds(const RealClique& clique, Fitter& fitter);
  void include_but_log_z(Outcome other);

  Weights weights_;
  const Evidence& evidence_;
  Reduction reduction_;
  const Solution& solution_;
  RealSolution& reals_;
};

/// The group's labels among those of the whole network.
std::vector<int> labels_in(const Group& group, std::span<const int> all);

}  // namespace rsmap::continuous
