#pragma once

#include "network/network.hpp"

namespace rsmap {

/// Evaluates a program at one point after another.
class ProgramRun {
 public:
  /// `weights` start at the template's first. All the arguments must outlive the run.
  ProgramRun(const Program& program, std::span<const double> parameters, std::span<const int> cardinalities,
             Weights weights)
      : program_(program),
        parameters_(parameters),
        cardinalities_(cardinalities),
        weights_(weights),
        values_(program.steps.size()) {}

  double score(std::span<const double> reals, std::span<const int> labels);
  /// Adds `share` times the last score's derivative by each weight.
  void add_features(double share, std::span<double> totals) const;

 private:
  [[nodiscard]] double value_of(const Instruction& step, std::span<const double> reals,
                                std::span<const int> labels) const;

  const Program& program_;
  std::span<const double> parameters_;
  std::span<const int> cardinalities_;
  Weights weights_;
  std::vector<double> values_;
};

}  // namespace rsmap
