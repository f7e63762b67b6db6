#pragma once

#include "backends/junction_tree/elimination.hpp"
#include "backends/region.hpp"
#include "network/world.hpp"

namespace rsmap {

/// Exact inference on a subgraph. There is one *bucket* for each step of the elimination: a table over the variable
/// that goes, which changes slowest, and its separator. Every method may be called from several threads.
class JunctionTree {
 public:
  /// One level of the nested loops that walk a bucket's table in order, and how far each turn moves in a smaller table.
  struct Loop {
    size_t count;
    size_t stride;
  };
  /// A factor, or the message of an earlier bucket, that is multiplied into a bucket.
  struct Input {
    bool is_factor;
    int index;
  };

  /// The subgraph must outlive the tree.
  JunctionTree(const Subgraph& graph, Elimination elimination);

  /// Returns log Z. Skips the beliefs if `probabilities` is empty.
  double marginals(const Tables& tables, std::span<const double> fields, std::span<double> probabilities,
                   Expectations* expectations) const;
  /// Marginals or max-marginals as logarithms, however small.
  void log_beliefs(const Tables& tables, std::span<const double> fields, Reduction reduction,
                   std::span<double> beliefs) const;
  /// Up to `count` possible worlds, best first.
  [[nodiscard]] std::vector<World> best_worlds(const Tables& tables, std::span<const double> fields, int count) const;

 private:
  template <class Ring>
  friend class Calibration;
  friend class WorldRanking;

  [[nodiscard]] int bucket_count() const { return graph_.variable_count(); }
  [[nodiscard]] size_t message_size(int bucket) const { return first_entry_[bucket + 1] - first_entry_[bucket]; }
  [[nodiscard]] std::span<const int> scope_of(const Input& input) const {
    return input.is_factor ? graph_.scopes[input.index] : elimination_.separators[input.index];
  }
  void add_walk(int bucket, std::span<const int> scope);

  const Subgraph& graph_;
  Elimination elimination_;
  /// Where each bucket's message starts.
  std::vector<size_t> first_entry_{0};
  Lists<Input> inputs_;
  /// For every input of every bucket in turn. Empty for an input over the bucket's own variable alone.
  Lists<Loop> walks_;
};

}  // namespace rsmap
