#pragma once

#include "backends/sampling/sampler.hpp"
#include "solve/layout.hpp"

namespace rsmap {

/// One sampler over a whole component, whatever its templates name, after all its batches.
class WholeSampler {
 public:
  /// The arguments must outlive it.
  WholeSampler(const Problem& problem, const Tables& tables, std::span<const double> fields, SamplerSettings settings,
               bool needs_log_z);

  /// What the problem's method and options come to, with mcsat unless the method is gibbs.
  static SamplerSettings usual_settings(const Problem& problem);
  static double bytes(const Problem& problem);

  /// Its log Z is minus infinity after a contradiction.
  Outcome finish(std::span<double> probabilities);
  [[nodiscard]] const SamplingReport& report() const { return report_; }
  std::vector<World> draw(int count) { return sampler_.draw(count); }

 private:
  SolveOptions options_;
  Sampler sampler_;
  SamplingReport report_;
  bool finished_in_time_;
};

}  // namespace rsmap
