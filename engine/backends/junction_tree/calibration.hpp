#pragma once

#include "backends/junction_tree/junction_tree.hpp"
#include "backends/semiring.hpp"
#include "support/buffer.hpp"

namespace rsmap {

/// One run of messages up a junction tree, and perhaps back down.
template <class Ring>
class Calibration {
 public:
  Calibration(const JunctionTree& tree, const Tables& tables, std::span<const double> fields)
      : tree_(tree),
        graph_(tree.graph_),
        tables_(tables),
        fields_(fields.begin(), fields.end()),
        messages_(tree.first_entry_.back()),
        scales_(tree.bucket_count()) {}

  /// Returns log Z, or under LogMax the best score.
  double collect() {
    for (int variable = 0; !Ring::logarithmic && variable < graph_.variable_count(); ++variable) {
      shift_ += exponentiate(graph_.of(variable, fields_), graph_.of(variable, fields_));
    }
    double log_z = 0;
    for (int bucket = 0; bucket < tree_.bucket_count(); ++bucket) {
      build_table(bucket);
      const std::span<double> up = message(bucket);
      std::copy_n(table_.data(), up.size(), up.begin());
      for (size_t first = up.size(); first < size_; first += up.size()) {
        for (size_t i = 0; i < up.size(); ++i) up[i] = Ring::add(up[i], table_[first + i]);
      }
      scales_[bucket] = largest(up);
      if (scales_[bucket] == Ring::zero) return impossible;
      const double inverse = Ring::divide(Ring::one, scales_[bucket]);
      for (double& entry : up) entry = Ring::multiply(entry, inverse);
      log_z += Ring::to_log(scales_[bucket]);
    }
    return log_z + shift_;
  }

  /// Gives normalised beliefs, in the ring's own scale. Each message up is overwritten by the one down.
  void distribute(std::span<double> beliefs, Expectations* expectations) {
    std::vector<double> marginal;
    for (int bucket = tree_.bucket_count() - 1; bucket >= 0; --bucket) {
      build_table(bucket);
      const std::span<double> down = message(bucket);
      for (double& entry : down) entry = Ring::divide(entry, scales_[bucket]);
      const std::span<double> belief = graph_.of(tree_.elimination_.order[bucket], beliefs);
      for (size_t label = 0; label < belief.size(); ++label) {
        double* row = &table_[label * down.size()];
        for (size_t i = 0; i < down.size(); ++i) row[i] = Ring::multiply(row[i], down[i]);
        belief[label] = total(row, down.size());
      }
      size_t walk = tree_.inputs_.offset(bucket);
      for (const JunctionTree::Input& input : tree_.inputs_[bucket]) {
        const std::span<const JunctionTree::Loop> loops = tree_.walks_[walk++];
        if (!input.is_factor) {
          const std::span<double> child = message(input.index);
          const std::span<const double> separator = loops.empty() ? belief : project(loops, child.size(), marginal);
          for (size_t i = 0; i < child.size(); ++i) child[i] = Ring::divide(separator[i], child[i]);
        } else if (const int table = graph_.tables[input.index]; expectations && expectations->wants(table)) {
          project(loops, tables_.graph.table_size[table], marginal);
          std::transform(marginal.begin(), marginal.end(), marginal.begin(), Ring::to_linear);
          expectations->add(table, marginal);
        }
      }
    }
  }

  [[nodiscard]] std::span<double> message(int bucket) const {
    return {&messages_[tree_.first_entry_[bucket]], tree_.message_size(bucket)};
  }
  /// Whether a table spread too widely for the ring.
  [[nodiscard]] bool lost_entries() const { return lost_entries_; }

 private:
  /// Calls run(entries of the bucket's table, offset in the smaller table, innermost loop) for each innermost loop.
  template <class Run>
  static void for_each_run(std::span<const JunctionTree::Loop> loops, double*& entries, size_t offset, const Run& run) {
    const JunctionTree::Loop loop = loops[0];
    if (loops.size() > 2) {
      for (size_t i = 0; i < loop.count; ++i) for_each_run(loops.subspan(1), entries, offset + i * loop.stride, run);
      return;
    }
    const JunctionTree::Loop inner = loops.back();
    for (size_t i = 0; i < (loops.size() == 2 ? loop.count : 1); ++i, entries += inner.count)
      run(entries, offset + i * loop.stride, inner);
  }

  static double total(const double* values, size_t count) {
    double result = Ring::zero;
    for (size_t i = 0; i < count; ++i) result = Ring::add(result, values[i]);
    return result;
  }

  void multiply_in(std::span<const JunctionTree::Loop> loops, const double* input) {
    double* entries = table_.data();
    for_each_run(loops, entries, 0, [input](double* __restrict run, size_t offset, JunctionTree::Loop loop) {
      const double* factors = input + offset;
      if (loop.stride == 0) {
        for (size_t i = 0; i < loop.count; ++i) run[i] = Ring::multiply(run[i], factors[0]);
      } else if (loop.stride == 1) {
        for (size_t i = 0; i < loop.count; ++i) run[i] = Ring::multiply(run[i], factors[i]);
      } else {
        for (size_t i = 0; i < loop.count; ++i) run[i] = Ring::multiply(run[i], factors[i * loop.stride]);
      }
    });
  }

  std::span<double> project(std::span<const JunctionTree::Loop> loops, size_t size, std::vector<double>& result) {
    result.assign(size, Ring::zero);
    double* entries = table_.data();
    for_each_run(loops, entries, 0, [&result](const double* __restrict run, size_t offset, JunctionTree::Loop loop) {
      double* sums = &result[offset];
      if (loop.stride == 0) {
        sums[0] = Ring::add(sums[0], total(run, loop.count));
      } else if (loop.stride == 1) {
        for (size_t i = 0; i < loop.count; ++i) sums[i] = Ring::add(sums[i], run[i]);
      } else {
        for (size_t i = 0; i < loop.count; ++i) sums[i * loop.stride] = Ring::add(sums[i * loop.stride], run[i]);
      }
    });
    return result;
  }

  const double* values_of(const JunctionTree::Input& input) {
    if (!input.is_factor) return message(input.index).data();
    if (Ring::logarithmic) return tables_.scores(graph_.tables[input.index], scratch_).data();
    const Tables::Scaled scaled = tables_.scaled(graph_.tables[input.index], scratch_);
    shift_ += scaled.shift;
    lost_entries_ = lost_entries_ || scaled.underflows;
    return scaled.values.data();
  }

  /// The product of the bucket's field and inputs.
  void build_table(int bucket) {
    const std::span<const double> field = graph_.of(tree_.elimination_.order[bucket], fields_);
    const std::span<const JunctionTree::Input> inputs = tree_.inputs_[bucket];
    const size_t first_walk = tree_.inputs_.offset(bucket);
    own_.assign(field.begin(), field.end());
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (tree_.walks_[first_walk + i].empty())
        std::transform(own_.begin(), own_.end(), values_of(inputs[i]), own_.begin(), Ring::multiply);
    }
    const size_t run = tree_.message_size(bucket);
    size_ = run * own_.size();
    if (table_.size() < size_) table_ = Buffer<double>(size_);
    for (size_t label = 0; label < own_.size(); ++label) std::fill_n(&table_[label * run], run, own_[label]);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!tree_.walks_[first_walk + i].empty()) multiply_in(tree_.walks_[first_walk + i], values_of(inputs[i]));
    }
  }

  const JunctionTree& tree_;
  const Subgraph& graph_;
  const Tables& tables_;
  std::vector<double> fields_;
  Buffer<double> messages_;
  /// What each message up was divided by.
  std::vector<double> scales_;
  Buffer<double> table_;
  size_t size_ = 0;
  std::vector<double> own_;
  std::vector<double> scratch_;
  double shift_ = 0;
  bool lost_entries_ = false;
};

}  // namespace rsmap
