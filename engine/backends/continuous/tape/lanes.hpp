#pragma once

#include "backends/continuous/real_model.hpp"

namespace rsmap::continuous {

/// Runs a tape on many cliques or many points at once, so that each step is a loop of vector instructions.
class Lanes {
 public:
  static constexpr int most = 64;
  static constexpr int no_weight = -1;

  Lanes(const RealModel& model, Weights weights) : model_(model), weights_(weights) {}

  /// Starts a batch. The caller then fills in each lane's clique, unknowns and labels.
  void begin(const Kernel& kernel, int count);
  int* cliques() { return integers_.data(); }
  double* unknown(int index) { return unknowns_.data() + index * count_; }
  int* labels(int position) { return integers_.data() + (2 + position) * count_; }

  /// If `raised` is given, that one among the tape's weight steps reads 1 more than its weight.
  void run(const Tape& tape, int raised = no_weight);
  [[nodiscard]] const double* output(int index) const { return registers_.data() + tape_->outputs[index] * count_; }
  /// Which weight that step read, or `no_weight`.
  [[nodiscard]] int raised_weight(int lane) const { return integers_[count_ + lane]; }

 private:
  [[nodiscard]] double table_entry(const Step& step, int lane);
  void load(const Step& step, double* out);
  void load_weights(const double* indices, bool raised, double* out);

  const RealModel& model_;
  Weights weights_;
  const Kernel* kernel_ = nullptr;
  const Tape* tape_ = nullptr;
  int count_ = 0;
  /// Rows of cliques, of raised weights, and of labels.
  std::vector<int> integers_;
  std::vector<double> unknowns_;
  std::vector<double> registers_;
};

}  // namespace rsmap::continuous
