#pragma once

#include "backends/junction_tree/elimination.hpp"
#include "backends/junction_tree/pair_tree.hpp"
#include "backends/region.hpp"
#include "network/world.hpp"
#include "support/random.hpp"

namespace rsmap {

/// Exact inference on a subgraph, whose large cliques it tabulates. There is one *bucket* for each step of the
/// elimination. Every method may be called from several threads, and throws OutOfTime if a long run meets the timeout.
class JunctionTree {
 public:
  /// A factor, or the message of an earlier bucket, that is multiplied into a bucket.
  struct Input {
    bool is_factor;
    int index;
  };

  /// The subgraph and the control must outlive the tree.
  JunctionTree(const Subgraph& graph, Elimination elimination, const Control& control);

  /// Returns log Z. Skips the beliefs if `probabilities` is empty.
  double marginals(const Tables& tables, std::span<const double> fields, std::span<double> probabilities,
                   Expectations* expectations) const;
  /// Marginals or max-marginals as logarithms, however small.
  void log_beliefs(const Tables& tables, std::span<const double> fields, Reduction reduction,
                   std::span<double> beliefs) const;
  /// Up to `count` possible worlds, best first.
  [[nodiscard]] std::vector<World> best_worlds(const Tables& tables, std::span<const double> fields, int count) const;
  /// Independent draws. Some world must be possible.
  [[nodiscard]] std::vector<World> samples(const Tables& tables, std::span<const double> fields, int count,
                                           Random& random) const;

  [[nodiscard]] const Subgraph& graph() const { return graph_; }
  [[nodiscard]] const Elimination& elimination() const { return elimination_; }

 private:
  template <class Ring>
  friend class Calibration;

  const Subgraph& graph_;
  const Control& control_;
  Elimination elimination_;
  /// Where each bucket's message starts.
  std::vector<size_t> first_entry_{0};
  Lists<Input> inputs_;
  std::optional<PairTree> pair_tree_;
};

}  // namespace rsmap
