#pragma once

#include "backends/pairwise/pairwise_region.hpp"
#include "backends/sampling/sampler.hpp"
#include "solve/exchange.hpp"
#include "solve/layout.hpp"

namespace rsmap {

/// Belief propagation between the regions of one component: the outer loop that lets backends mix.
class Propagation {
 public:
  /// The problem must outlive it.
  Propagation(const Problem& problem, Layout layout) : problem_(problem), layout_(std::move(layout)) {}

  /// Sweeps until the messages settle, starting from those of the last run, or `most_sweeps` times. `fields` stay in
  /// place until the next run. The outcome has no log Z.
  Outcome run(const Tables& tables, std::span<const double> fields, Reduction reduction, int most_sweeps);
  void log_beliefs(std::span<double> beliefs) { exchange_->log_beliefs(beliefs); }
  /// As Region::finish(), but with nothing for a log Z that a sampler has not estimated.
  std::optional<double> finish(std::span<double> probabilities, Expectations* expectations);

  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  void make_regions(const Tables& tables, bool checks_ranges);
  const Subgraph& plain_part(std::span<const int> factors);
  void add_pairwise_regions(std::span<const int> factors);
  bool load(const Tables& tables, Reduction reduction);
  Outcome settle(int most_sweeps);
  Outcome sample(int most_sweeps);

  const Problem& problem_;
  Layout layout_;
  std::deque<Subgraph> plain_parts_;
  std::optional<Exchange> exchange_;
  /// The exchange's regions. Pairwise ones are apart, as new weights may not suit them.
  std::vector<pairwise::PairwiseRegion*> pairwise_;
  std::vector<Region*> others_;
  std::vector<Sampler*> samplers_;
};

}  // namespace rsmap
