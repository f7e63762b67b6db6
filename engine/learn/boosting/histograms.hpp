#pragma once

#include "learn/boosting/binned_columns.hpp"
#include "learn/boosting/residuals.hpp"
#include "learn/boosting/split.hpp"
#include "support/buffer.hpp"

namespace rsmap::boosting {

/// Sums of residuals for each bin of each column, for a few groups of examples at a time. The sums are whole numbers,
/// so one group's can be taken from another's exactly.
class Histograms {
 public:
  struct Group {
    int store;
    std::vector<std::int32_t> totals;
    /// For each of the columns in use; its column is -1 if it has none.
    std::vector<Split> best;
  };

  /// The columns must outlive it. Each output that a split moves must earn `output_cost`.
  Histograms(std::span<const BinnedColumn> columns, size_t outputs, int stores, double output_cost);
  static double bytes_needed(std::span<const BinnedColumn> columns, size_t outputs, int stores);

  /// The residuals must last until the next call.
  void load(const Residuals& residuals);
  /// Starts on a tree over these columns, in store 0. They must last until the next call.
  Group whole(std::span<const int> in_use, std::span<const std::uint32_t> examples);
  /// Moves these examples from `rest` into a group of their own.
  Group take_out(Group& rest, std::span<const std::uint32_t> examples, int store);

 private:
  template <class Lanes>
  Group form_group(std::span<const std::uint32_t> examples, int store, Group* rest);
  template <class Lanes>
  void sum_column(const Group& group, std::span<const std::uint32_t> examples, int index) const;
  [[nodiscard]] std::int32_t* sums(int store, int column) const { return &stores_[store][first_sum_[column]]; }

  std::span<const BinnedColumn> columns_;
  /// Outputs lie in packs of `lanes_` pulls and as many curvatures. One example, or one bin, takes `width_` numbers.
  size_t lanes_;
  size_t width_;
  float output_cost_;
  std::vector<size_t> first_sum_;
  std::vector<Buffer<std::int32_t>> stores_;
  bool has_sparse_column_ = false;

  const Residuals* residuals_ = nullptr;
  float pull_unit_ = 1;
  float curvature_unit_ = 1;
  std::vector<std::int32_t> rounded_;

  std::span<const int> in_use_;
  /// The rounded residuals of the latest group, in its order; and for each example, whether it is a member.
  std::vector<std::int32_t> gathered_;
  std::vector<std::uint8_t> membership_;
};

}  // namespace rsmap::boosting
