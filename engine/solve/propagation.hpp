#pragma once

#include <deque>

#include "backends/log_messages.hpp"
#include "backends/pairwise/pairwise_region.hpp"
#include "backends/registry.hpp"

namespace rsmap {

/// Belief propagation between the regions of one component: the outer loop that lets backends mix.
class Propagation {
 public:
  /// `backends` has each factor's entry of FactorGraph::factor_backend. The arguments must outlive the object.
  Propagation(const Subgraph& graph, std::span<const int> backends, const SolveOptions& options)
      : graph_(graph), backends_(backends), options_(options) {}

  /// Sweeps until the messages settle, starting from those of the last run. `fields` stay in place until the next.
  Outcome run(const Tables& tables, std::span<const double> fields, Reduction reduction);
  void log_beliefs(std::span<double> beliefs);
  /// As Region::finish().
  double finish(std::span<double> probabilities, Expectations* expectations);

 private:
  struct Part {
    /// Empty if the region is the whole component.
    std::optional<Subgraph> graph;
    std::unique_ptr<Region> region;
    /// The same region, if it is the kind that new weights may not suit.
    pairwise::PairwiseRegion* pairwise = nullptr;
    std::vector<double> fields;
    std::vector<double> messages;
  };

  bool load(const Tables& tables, Reduction reduction);
  void divide(const Tables& tables, bool checks_ranges);
  const Subgraph& add_part(std::span<const int> factors);
  void add_pairwise_parts(std::span<const int> factors);
  void add_backend_parts(std::span<const int> factors, const RegionRequest& request);
  void refresh_totals();
  void give_fields(Part& part);
  double exchange(Part& part, double damping);
  double sweep(double damping);

  const Subgraph& graph_;
  std::span<const int> backends_;
  const SolveOptions& options_;
  std::deque<Part> parts_;
  std::span<const double> fields_;
  /// With several regions: each label's field times all their messages.
  std::vector<LogProduct> totals_;
  std::vector<double> scratch_;
  std::vector<double> belief_;
  bool backwards_ = true;
};

}  // namespace rsmap
