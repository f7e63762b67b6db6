#pragma once

#include <limits>

#include "learn/boosting/lanes.hpp"
#include "learn/boosting/residuals.hpp"
#include "learn/boosting/split.hpp"

namespace rsmap::boosting {

struct SplitScoring {
  const Residuals& residuals;
  /// What 1 stands for in a sum.
  float pull_unit;
  float curvature_unit;
  float output_cost;
};

/// Finds the best split of one group of examples in column after column. Use one for each thread.
template <class Lanes>
class SplitScan {
 public:
  /// The totals must outlive it.
  SplitScan(const SplitScoring& scoring, std::span<const std::int32_t> totals)
      : scoring_(scoring),
        ridge_(scoring.residuals.ridge),
        l1_(scoring.residuals.l1),
        totals_(totals),
        nothing_(totals.size()) {
    std::vector<double> curvatures;
    for (size_t i = 0; i < totals.size(); ++i) {
      if (i / Lanes::lanes % 2 == 1) curvatures.push_back(totals[i]);
    }
    scale_ = static_cast<float>(scoring.residuals.overlap_correction(curvatures) / 2);
    undivided_ = worth(nothing_.data(), nothing_.data());
  }

  /// The last bin is that of NULL.
  Split best(int column, const std::int32_t* sums, int bins) {
    const size_t width = Lanes::known_width(totals_.size());
    const int cuts = bins - 2;
    up_to_.resize(std::max(up_to_.size(), cuts * width));
    std::int32_t* const up_to = up_to_.data();
    Lanes::copy(up_to, sums, width);
    for (size_t first = width; first < cuts * width; first += width) {
      Lanes::copy(up_to + first, up_to + first - width, width);
      Lanes::add(up_to + first, sums + first, width);
    }
    const std::int32_t* const missing = sums + (bins - 1) * width;
    const bool has_missing = !same(missing, nothing_.data());
    Split split = best_cut(cuts, nothing_.data(), has_missing ? Split::Missing::high : Split::Missing::none);
    if (has_missing) {
      const Split other = best_cut(cuts, missing, Split::Missing::low);
      if (other.gain > split.gain) split = other;
    }
    // Where the group has no values, the middle of the gap generalises best.
    const std::int32_t* const low = up_to + split.bin * width;
    int first = split.bin;
    int last = split.bin;
    while (first > 0 && same(up_to + (first - 1) * width, low)) --first;
    while (last + 1 < cuts && same(up_to + (last + 1) * width, low)) ++last;
    split.bin = (first + last) / 2;
    const bool is_one_sided = !has_missing && (same(low, nothing_.data()) || same(low, totals_.data()));
    split.column = is_one_sided ? -1 : column;
    return split;
  }

 private:
  using Floats = typename Lanes::Floats;

  [[nodiscard]] bool same(const std::int32_t* a, const std::int32_t* b) const {
    return std::equal(a, a + Lanes::known_width(totals_.size()), b);
  }

  /// Twice what a Newton step gains on one side, less the cost of the outputs that have enough data there to move.
  [[nodiscard]] Floats side_worth(Floats pulls, Floats curvatures) const {
    const Floats zero{};
    const Floats size = (pulls > zero ? pulls : -pulls) * scoring_.pull_unit - l1_;
    const Floats pull = size > zero ? size : zero;
    const Floats curvature = curvatures * scoring_.curvature_unit;
    return (pull * pull - 2 * scoring_.output_cost * curvature) / (curvature + ridge_);
  }

  /// Of both sides, if the low one holds these two sums.
  [[nodiscard]] float worth(const std::int32_t* low, const std::int32_t* more) const {
    constexpr size_t lanes = Lanes::lanes;
    Floats total{};
    for (size_t i = 0; i < Lanes::known_width(totals_.size()); i += 2 * lanes) {
      const Floats pulls = Lanes::floats(low + i) + Lanes::floats(more + i);
      const Floats curvatures = Lanes::floats(low + i + lanes) + Lanes::floats(more + i + lanes);
      const Floats others = Lanes::floats(&totals_[i + lanes]) - curvatures;
      total += side_worth(pulls, curvatures) +
               side_worth(Lanes::floats(&totals_[i]) - pulls, others > Floats{} ? others : Floats{});
    }
    return Lanes::total(total);
  }

  /// The gain changes little from one cut to the next, so it tries every few, and then those around the best.
  [[nodiscard]] Split best_cut(int cuts, const std::int32_t* more, Split::Missing missing) const {
    int best_bin = 0;
    float most = -std::numeric_limits<float>::infinity();
    const auto try_cuts = [&](int first, int end, int stride) {
      for (int bin = first; bin < end; bin += stride) {
        const float found = worth(&up_to_[bin * Lanes::known_width(totals_.size())], more);
        best_bin = found > most ? bin : best_bin;
        most = std::max(most, found);
      }
    };
    const int stride = 1 + cuts / 40;
    try_cuts(stride / 2, cuts, stride);
    if (stride > 1) try_cuts(std::max(0, best_bin - stride + 1), std::min(cuts, best_bin + stride), 1);
    return {-1, best_bin, missing, scale_ * (most - undivided_)};
  }

  SplitScoring scoring_;
  float ridge_;
  float l1_;
  std::span<const std::int32_t> totals_;
  std::vector<std::int32_t> nothing_;
  float scale_;
  float undivided_;
  /// For each cut, the sums of the bins below it.
  std::vector<std::int32_t> up_to_;
};

}  // namespace rsmap::boosting
