#include "learn/boosting/histograms.hpp"

#include <cmath>

#include "learn/boosting/split_scan.hpp"
#include "learn/coordinates.hpp"

namespace rsmap::boosting {
namespace {

size_t lanes_for(size_t outputs) { return outputs == 1 ? OneLane::lanes : FourLanes::lanes; }
size_t width_for(size_t outputs) {
  return (outputs + lanes_for(outputs) - 1) / lanes_for(outputs) * 2 * lanes_for(outputs);
}

/// The step at which no output's values can add up beyond 2^30.
float unit_for(std::span<const float> values, size_t outputs) {
  double most = 1e-20;
  for (size_t output = 0; output < outputs; ++output) {
    const auto size = [&](size_t example) { return std::abs(values[example * outputs + output]); };
    most = std::max(most, sum_of_coordinates(values.size() / outputs, size));
  }
  return static_cast<float>(most * 0x1p-30);
}

std::int32_t nearest(float value) { return static_cast<std::int32_t>(value + std::copysign(0.5F, value)); }

template <class Lanes>
void sum_dense(const std::uint8_t* bins, std::span<const std::uint32_t> examples, const std::int32_t* gathered,
               size_t width, std::int32_t* sums) {
#pragma GCC unroll 4
  for (const std::uint32_t example : examples) {
    Lanes::add(sums + bins[example] * Lanes::known_width(width), gathered, width);
    gathered += Lanes::known_width(width);
  }
}

}  // namespace

Histograms::Histograms(std::span<const BinnedColumn> columns, size_t outputs, int stores, double output_cost)
    : columns_(columns),
      lanes_(lanes_for(outputs)),
      width_(width_for(outputs)),
      output_cost_(static_cast<float>(output_cost)),
      first_sum_{0} {
  for (const BinnedColumn& column : columns) {
    first_sum_.push_back(first_sum_.back() + column.bin_count() * width_);
    has_sparse_column_ = has_sparse_column_ || column.is_sparse;
  }
  for (int store = 0; store < stores; ++store) stores_.emplace_back(first_sum_.back() + 1);
}

double Histograms::bytes_needed(std::span<const BinnedColumn> columns, size_t outputs, int stores) {
  double bins = 0;
  for (const BinnedColumn& column : columns) bins += column.bin_count();
  return bins * static_cast<double>(width_for(outputs) * stores * sizeof(std::int32_t));
}

void Histograms::load(const Residuals& residuals) {
  const size_t outputs = residuals.outputs;
  const size_t count = residuals.pulls.size() / outputs;
  residuals_ = &residuals;
  pull_unit_ = unit_for(residuals.pulls, outputs);
  curvature_unit_ = unit_for(residuals.curvatures, outputs);
  rounded_.resize(count * width_);
  gathered_.resize(count * width_);
  membership_.resize(has_sparse_column_ ? count : 0);
  const float per_pull = 1 / pull_unit_;
  const float per_curvature = 1 / curvature_unit_;
  for (size_t output = 0; output < outputs; ++output) {
    std::int32_t* place = &rounded_[output / lanes_ * 2 * lanes_ + output % lanes_];
    for (size_t at_value = output; at_value < count * outputs; at_value += outputs, place += width_) {
      place[0] = nearest(residuals.pulls[at_value] * per_pull);
      place[lanes_] = nearest(residuals.curvatures[at_value] * per_curvature);
    }
  }
}

template <class Lanes>
void Histograms::sum_column(const Group& group, std::span<const std::uint32_t> examples, int index) const {
  const BinnedColumn& column = columns_[index];
  std::int32_t* const own = sums(group.store, index);
  std::fill_n(own, column.bin_count() * width_, 0);
  if (!column.is_sparse) return sum_dense<Lanes>(column.bins.data(), examples, gathered_.data(), width_, own);
  for (size_t i = 0; i < column.listed.size(); ++i) {
    if (membership_[column.listed[i]] != 0 && column.bins[i] != column.bin_of_zero)
      Lanes::add(own + column.bins[i] * width_, &rounded_[column.listed[i] * width_], width_);
  }
  std::int32_t* const zeros = own + column.bin_of_zero * width_;
  Lanes::add(zeros, group.totals.data(), width_);
  for (int bin = 0; bin < column.bin_count(); ++bin) {
    if (bin != column.bin_of_zero) Lanes::subtract(zeros, own + bin * width_, width_);
  }
}

template <class Lanes>
Histograms::Group Histograms::form_group(std::span<const std::uint32_t> examples, int store, Group* rest) {
  constexpr size_t additions_per_task = 100000;
  Group group{store, std::vector<std::int32_t>(width_), std::vector<Split>(in_use_.size())};
  const size_t width = Lanes::known_width(width_);
  for (size_t i = 0; i < examples.size(); ++i) {
    Lanes::copy(&gathered_[i * width], &rounded_[examples[i] * width], width);
    Lanes::add(group.totals.data(), &gathered_[i * width], width);
  }
  if (rest) Lanes::subtract(rest->totals.data(), group.totals.data(), width);
  const auto mark = [&](std::uint8_t is_member) {
    for (size_t i = 0; has_sparse_column_ && i < examples.size(); ++i) membership_[examples[i]] = is_member;
  };

  mark(1);
  const SplitScoring scoring{*residuals_, pull_unit_, curvature_unit_, output_cost_};
  const size_t additions_per_column = (examples.size() + 4 * first_sum_.back() / width / columns_.size()) * width / 2;
  parallel_ranges(in_use_.size(), 1 + additions_per_task / additions_per_column, [&](size_t begin, size_t end) {
    SplitScan<Lanes> scan(scoring, group.totals);
    std::optional<SplitScan<Lanes>> rest_scan;
    if (rest) rest_scan.emplace(scoring, rest->totals);
    for (size_t place = begin; place < end; ++place) {
      const int column = in_use_[place];
      const int bins = columns_[column].bin_count();
      sum_column<Lanes>(group, examples, column);
      group.best[place] = scan.best(column, sums(store, column), bins);
      if (!rest) continue;
      for (size_t first = 0; first < bins * width; first += width)
        Lanes::subtract(sums(rest->store, column) + first, sums(store, column) + first, width);
      rest->best[place] = rest_scan->best(column, sums(rest->store, column), bins);
    }
  });
  mark(0);
  return group;
}

Histograms::Group Histograms::whole(std::span<const int> in_use, std::span<const std::uint32_t> examples) {
  in_use_ = in_use;
  return lanes_ == 1 ? form_group<OneLane>(examples, 0, nullptr) : form_group<FourLanes>(examples, 0, nullptr);
}

Histograms::Group Histograms::take_out(Group& rest, std::span<const std::uint32_t> examples, int store) {
  return lanes_ == 1 ? form_group<OneLane>(examples, store, &rest) : form_group<FourLanes>(examples, store, &rest);
}

}  // namespace rsmap::boosting
