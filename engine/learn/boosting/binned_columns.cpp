#include "learn/boosting/binned_columns.hpp"

#include <algorithm>
#include <limits>

#include "learn/boosting/thresholds.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"

namespace rsmap::boosting {
namespace {

#pragma pack(push, 4)
struct Entry {
  std::uint32_t example;
  double value;
};
#pragma pack(pop)

/// feature() may give a row the same name twice, and the values then add up.
std::span<const Entry> merge_repeats(std::span<Entry> entries) {
  constexpr double most = std::numeric_limits<double>::max();
  size_t count = 0;
  for (const Entry entry : entries) {
    if (count > 0 && entries[count - 1].example == entry.example) {
      entries[count - 1].value = std::clamp(entries[count - 1].value + entry.value, -most, most);
    } else {
      entries[count++] = entry;
    }
  }
  return entries.first(count);
}

/// Zeros are not listed. They are all one tie, so it does not matter how many of them there are beyond a half.
std::vector<double> draw_sample(std::span<const Entry> entries, size_t zeros, size_t most) {
  const size_t count = std::min(entries.size(), most);
  const size_t zeros_drawn = count == 0 ? 0 : std::min(count, (zeros * count + entries.size() - 1) / entries.size());
  std::vector<double> sample(count + zeros_drawn);
  Random random(entries.size());
  for (size_t i = 0; i < count; ++i) {
    const size_t first = i * entries.size() / count;
    sample[i] = entries[first + random.below((i + 1) * entries.size() / count - first)].value;
  }
  return sample;
}

void fill_bins(BinnedColumn& column, std::span<const Entry> entries, std::span<const Entry> missing, size_t examples) {
  constexpr size_t sparse_below = 10;  // one example in this many
  const auto bin_of = [&](double value) { return static_cast<std::uint8_t>(count_below(column.thresholds, value)); };
  const auto missing_bin = static_cast<std::uint8_t>(column.missing_bin());
  column.has_missing = !missing.empty();
  column.bin_of_zero = bin_of(0);
  column.is_sparse = (entries.size() + missing.size()) * sparse_below < examples;
  if (!column.is_sparse) {
    column.bins.assign(examples, column.bin_of_zero);
    std::uint8_t* const bins = column.bins.data();
    for (const Entry entry : entries) bins[entry.example] = bin_of(entry.value);
    for (const Entry entry : missing) bins[entry.example] = missing_bin;
    return;
  }
  for (const Entry entry : missing) {
    if (column.listed.empty() || column.listed.back() != entry.example) column.listed.push_back(entry.example);
  }
  const auto missing_count = std::ssize(column.listed);
  column.bins.assign(missing_count, missing_bin);
  for (const Entry entry : entries) {
    if (std::binary_search(column.listed.begin(), column.listed.begin() + missing_count, +entry.example)) continue;
    column.listed.push_back(entry.example);
    column.bins.push_back(bin_of(entry.value));
  }
}

int find_middle_bin(const BinnedColumn& column, size_t examples) {
  std::vector<size_t> counts(column.bin_count());
  for (const std::uint8_t bin : column.bins) ++counts[bin];
  counts[column.bin_of_zero] += examples - column.bins.size();
  const auto half = static_cast<double>(examples - counts.back()) / 2;
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const auto nearer = [&](size_t a, size_t b) {
    return std::abs(static_cast<double>(a) - half) < std::abs(static_cast<double>(b) - half);
  };
  return static_cast<int>(std::min_element(counts.begin(), counts.end() - 2, nearer) - counts.begin());
}

}  // namespace

Condition BinnedColumn::side(int bin, bool high, bool with_missing) const {
  Condition condition = meaning;
  if (meaning.accepts == above) {
    condition.accepts = (high ? above : below | at) | (with_missing ? null : 0);
    condition.constant = thresholds[bin];
  } else if (!high) {
    condition.accepts = (not_null | null) & ~meaning.accepts;
  }
  return condition;
}

std::vector<BinnedColumn> bin_columns(const Cliques& cliques, size_t feature_count, const Vocabulary& vocabulary,
                                      std::span<const Variant> variants, int bins) {
  constexpr size_t values_to_sort = size_t{1} << 21U;
  constexpr size_t features_per_task = 4;
  auto entries_of = Lists<Entry>::grouped(feature_count, [&](const auto& add) {
    for (std::uint32_t example = 0; example < variants.size(); ++example) {
      variants[example].for_each_feature(cliques, [&](FeatureValue item) {
        if (item.feature != Cliques::bias && item.feature < feature_count) add(item.feature, {example, item.value});
      });
    }
  });
  const size_t sample_size = std::clamp<size_t>(values_to_sort / feature_count, 1024, 32768);
  std::vector<BinnedColumn> columns(feature_count);
  parallel_ranges(feature_count, features_per_task, [&](size_t begin, size_t end) {
    for (size_t feature = begin; feature < end; ++feature) {
      if (entries_of[feature].empty()) continue;
      BinnedColumn& column = columns[feature];
      column.meaning = vocabulary.condition_of(cliques.features[feature]);
      std::span<const Entry> entries = entries_of[feature];
      std::span<const Entry> missing;
      if (cliques.features[feature].role != Feature::Role::indicator) {
        const std::optional<Reading> reading = vocabulary.read(column.meaning);
        if (!reading || reading->value != static_cast<int>(feature)) continue;  // another feature has taken its name
        if (reading->missing >= 0) missing = entries_of[reading->missing];
        entries = merge_repeats(entries_of[feature]);
        const size_t zeros = variants.size() - std::min(variants.size(), entries.size() + missing.size());
        std::vector<double> sample = draw_sample(entries, zeros, sample_size);
        column.thresholds = choose_thresholds(sample, bins);
      } else if (entries.size() != variants.size()) {
        column.thresholds = {0.5};
      }
      if (column.thresholds.empty()) continue;
      fill_bins(column, entries, missing, variants.size());
      column.middle_bin = find_middle_bin(column, variants.size());
    }
  });
  std::erase_if(columns, [](const BinnedColumn& column) { return column.thresholds.empty(); });
  return columns;
}

}  // namespace rsmap::boosting
