#pragma once

#include "learn/boosting/variants.hpp"
#include "learn/boosting/vocabulary.hpp"

namespace rsmap::boosting {

/// A plain feature, with each example's value reduced to the number of thresholds below it.
struct BinnedColumn {
  /// As Vocabulary::condition_of() gives it.
  Condition meaning;
  std::vector<double> thresholds;
  bool has_missing = false;
  /// The bin whose threshold comes nearest to halving the examples.
  int middle_bin = 0;

  /// A sparse column lists the examples that are not in the bin of 0, and `bins` goes with that list.
  bool is_sparse = false;
  std::uint8_t bin_of_zero = 0;
  std::vector<std::uint32_t> listed;
  std::vector<std::uint8_t> bins;

  /// NULL has the last bin.
  [[nodiscard]] int missing_bin() const { return static_cast<int>(thresholds.size()) + 1; }
  [[nodiscard]] int bin_count() const { return missing_bin() + 1; }
  /// What holds above a bin, or else up to it; and also for NULL, if that is to be on this side.
  [[nodiscard]] Condition side(int bin, bool high, bool with_missing) const;
};

/// A column for each of the first `feature_count` features that tells some of the variants apart.
std::vector<BinnedColumn> bin_columns(const Cliques& cliques, size_t feature_count, const Vocabulary& vocabulary,
                                      std::span<const Variant> variants, int bins);

}  // namespace rsmap::boosting
