#pragma once

#include <map>

#include "backends/continuous/choice.hpp"
#include "backends/continuous/hybrid/label_table.hpp"

namespace rsmap::continuous {

/// Combinations of a group's labels, and how much each counts.
using Shares = std::map<std::vector<int>, double>;

/// What a region with too many combinations to try has made of its group. Its tables stand in for the true score
/// wherever labels are searched or sampled, since each true score would take a whole fit.
struct Sketch {
  double constant = 0;
  std::vector<LabelTable> tables;
  /// Where fits had best begin.
  Point point;
};

/// What inference learns about a group while the discrete variables are solved.
struct Record {
  std::mutex mutex;
  /// By reduction.
  std::array<std::map<std::vector<int>, double>, 2> values;
  std::array<std::shared_ptr<const Sketch>, 2> sketches;
  /// The posterior, in one form or the other.
  Shares shares;
  std::optional<Moments> moments;
  Outcome outcome;
};

/// A group of reals as its discrete variables see it.
class RealClique final : public LargeClique {
 public:
  /// `cliques` are connected. `share` is the group's part of the whole network's work.
  RealClique(std::shared_ptr<const RealModel> model, std::span<const int> cliques, double share);

  [[nodiscard]] std::unique_ptr<Scorer> scorer(Weights weights, std::span<const int> labels,
                                               Reduction reduction) const override;
  /// Whether to fit the reals for every combination of the labels of these.
  [[nodiscard]] bool enumerates(std::span<const int> free) const;

  /// Has the solver take the clique as a table, if the combinations of all its labels are few.
  void prefer_a_table();
  /// Starts a record. If the combinations are few, it fits them all, and the solver then takes the clique as a table.
  /// `labels` may be `unknown`.
  void prepare_inference(Weights weights, std::vector<int> labels, Reduction reduction);

  std::shared_ptr<const RealModel> model;
  Group group;
  Choice choice;
  /// Only during inference, where the weights never change.
  std::unique_ptr<Record> record;
  std::vector<int> free_discretes;

 private:
  [[nodiscard]] bool fits_a_table(std::span<const int> free) const;

  double share_;
};

/// Fits a clique's reals under one set of weights, and remembers the results. Use one for each thread.
class Fitter {
 public:
  Fitter(const RealClique& clique, Weights weights) : clique_(clique), weights_(weights) {}

  /// log Z or the best score.
  double value(const std::vector<int>& labels, Reduction reduction);
  /// Leaves conditional() at these labels.
  Fit fit(std::span<const int> labels, Reduction reduction);
  Conditional& conditional() { return *conditional_; }
  /// Counts the labels towards the posterior: in the record if there is one, and otherwise as expected features.
  void add_share(const std::vector<int>& labels, double share, std::span<double> totals);

 private:
  const RealClique& clique_;
  Weights weights_;
  std::unique_ptr<Conditional> conditional_;
  Record own_record_;
};

}  // namespace rsmap::continuous
