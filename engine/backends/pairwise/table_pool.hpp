#pragma once

#include "backends/pairwise/kernel.hpp"
#include "support/buffer.hpp"

namespace rsmap::pairwise {

/// The widest spread of scores in one table that float messages can follow without loss.
constexpr double max_range = 30;

/// A region's tables as floats, in the forms that the kernel reads.
class TablePool {
 public:
  struct Entry {
    /// Slot::table for messages from the factor's first variable, and from its second.
    std::uint32_t forward;
    std::uint32_t backward;
    /// The highest score less the lowest; infinite if there is a zero.
    float range;
    /// The stored values are exp(score - shift).
    double shift;
  };

  TablePool(const Subgraph& graph, int width) : graph_(graph), width_(width) {}

  /// Returns whether every table is within max_range.
  bool load(const Tables& tables);
  [[nodiscard]] const Entry& of_factor(int factor) const { return entries_[entry_of_factor_[factor]]; }
  [[nodiscard]] const float* data() const { return values_.data(); }

 private:
  void lay_out(const Tables& tables);
  void fill(const Tables& tables, int factor, Entry& entry, std::vector<double>& scratch) const;

  const Subgraph& graph_;
  size_t width_;
  std::vector<int> entry_of_factor_;
  std::vector<Entry> entries_;
  /// For each entry, the first factor that has it.
  std::vector<int> examples_;
  Buffer<float> values_;
};

/// The highest score of a table less its lowest.
double score_range(const Tables& tables, int table, std::vector<double>& scratch);

}  // namespace rsmap::pairwise
