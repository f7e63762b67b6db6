#pragma once

#include "backends/continuous/particles/estimate.hpp"
#include "backends/continuous/particles/survey.hpp"

namespace rsmap::continuous {

/// Nonparametric belief propagation. A survey finds the modes; a few rounds teach each node where to put its particles;
/// and then independent rounds give the answer and its error.
class Particles final : public Conditional {
 public:
  /// As for Layout.
  Particles(const Group& group, Weights weights, const std::vector<bool>& by_particles, std::vector<int> free = {});

  Fit fit(std::span<const int> labels, Reduction reduction) override { return fit(labels, {}, reduction); }
  /// `fields` has a score for each label of each free variable, which the result includes.
  Fit fit(std::span<const int> labels, std::vector<std::vector<double>> fields, Reduction reduction);
  Moments moments() override { return estimate_.moments; }
  Point draw(Draws& draws) override;
  void add_features(double share, std::span<double> totals) override;

  /// For each label of each free variable in turn.
  [[nodiscard]] const std::vector<double>& log_beliefs() const { return estimate_.log_probabilities; }

 private:
  [[nodiscard]] double score_with_fields(const Mode& mode) const;
  Mode& best_mode();
  bool add_bumps(const Mode& mode);
  void restore_large_modes();
  [[nodiscard]] std::unique_ptr<Round> run_round(std::uint64_t seed) const;
  bool recombine(Round& round);
  double adapt_to(const Round& round);
  int adapt();
  Fit best_world(int rounds_so_far);
  Fit marginals(int rounds_so_far);

  Layout layout_;
  Setting setting_;
  Terms terms_;
  Survey survey_;
  int rounds_;
  std::vector<Proposal> proposals_;
  Estimate estimate_;
  /// The round that draws come from, and how many more it may give.
  std::unique_ptr<Round> source_;
  int draws_left_ = 0;
};

}  // namespace rsmap::continuous
