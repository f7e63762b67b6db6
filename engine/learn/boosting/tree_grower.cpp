#include "learn/boosting/tree_grower.hpp"

#include <cmath>

namespace rsmap::boosting {
namespace {

constexpr int rounds_between_surveys = 10;
constexpr std::ptrdiff_t promising_columns = 64;
constexpr size_t even_splits_tried = 32;
/// With a handful of cliques no split could earn its full cost.
constexpr double most_cost_per_clique = 0.1;

}  // namespace

TreeGrower::TreeGrower(std::span<const BinnedColumn> columns, size_t examples, size_t sample_size, size_t outputs,
                       const BoostingOptions& options)
    : columns_(columns),
      options_(options),
      most_cost_(most_cost_per_clique * static_cast<double>(sample_size)),
      histograms_(columns, outputs, options.depth, options.penalty * std::min(1.0, most_cost_ / 4)),
      tree_{{}, std::vector<std::uint32_t>(examples)},
      is_trusted_(columns.size()),
      best_gains_(columns.size()),
      high_side_(examples) {}

const Tree& TreeGrower::grow(const Residuals& residuals) {
  const bool surveys = --rounds_to_survey_ < 0;
  if (columns_.empty() || (found_nothing_ && !surveys)) {
    reset();
    return tree_;
  }
  histograms_.load(residuals);
  const bool uses_all = in_use_.size() == columns_.size();
  found_nothing_ = !((!surveys && !uses_all && try_tree()) || try_all_columns() || try_even_splits());
  for (const Tree::Node& node : tree_.nodes) {
    if (!node.is_leaf()) trust(node.split.column);
  }
  return tree_;
}

void TreeGrower::trust(int column) {
  trusted_count_ += is_trusted_[column] ? 0 : 1;
  is_trusted_[column] = true;
}

void TreeGrower::reset() {
  tree_.nodes = {{0, static_cast<std::uint32_t>(tree_.examples.size())}};
  std::iota(tree_.examples.begin(), tree_.examples.end(), 0);
}

bool TreeGrower::try_tree(const Split* first_split) {
  reset();
  Histograms::Group all = histograms_.whole(in_use_, tree_.examples);
  return extend(0, all, 0, false, first_split) > 0;
}

bool TreeGrower::try_all_columns() {
  rounds_to_survey_ = rounds_between_surveys;
  in_use_.resize(columns_.size());
  std::iota(in_use_.begin(), in_use_.end(), 0);
  std::fill(best_gains_.begin(), best_gains_.end(), -HUGE_VALF);
  const bool found = try_tree();
  for (const int column : in_use_) {
    if (best_gains_[column] > cost(column)) trust(column);
  }
  const auto kept = in_use_.begin() + std::min(std::ssize(in_use_), trusted_count_ + promising_columns);
  std::partial_sort(in_use_.begin(), kept, in_use_.end(), [&](int a, int b) {
    return std::tuple(!is_trusted_[a], -best_gains_[a], a) < std::tuple(!is_trusted_[b], -best_gains_[b], b);
  });
  in_use_.erase(kept, in_use_.end());
  return found;
}

/// Where two columns matter only together, the best first split is noise at the edge of a range, and shows nothing.
bool TreeGrower::try_even_splits() {
  for (size_t place = 0; options_.depth > 1 && place < std::min(even_splits_tried, in_use_.size()); ++place) {
    const BinnedColumn& column = columns_[in_use_[place]];
    const Split even{in_use_[place], column.middle_bin,
                     column.has_missing ? Split::Missing::low : Split::Missing::none};
    if (try_tree(&even)) return true;
  }
  return false;
}

double TreeGrower::cost(int column) const {
  const auto cuts = static_cast<double>(columns_[column].thresholds.size());
  const double nats = is_trusted_[column] ? std::log(trusted_count_ + 1) / 2
                                          : std::log(static_cast<double>(columns_.size()) * cuts + 1);
  constexpr double least_gain = 1e-2;
  return least_gain + options_.penalty * std::min(nats, most_cost_);
}

Split TreeGrower::choose(const Histograms::Group& group) {
  Split best;
  double most = -HUGE_VAL;
  for (const Split& split : group.best) {
    if (split.column < 0) continue;
    best_gains_[split.column] = std::max(best_gains_[split.column], split.gain);
    if (split.gain <= most || split.gain - cost(split.column) <= most) continue;
    most = split.gain - cost(split.column);
    best = split;
  }
  return best;
}

std::uint32_t TreeGrower::divide(const Tree::Node& node, Split& split) {
  const BinnedColumn& column = columns_[split.column];
  if (column.is_sparse) {
    spread_bins_.assign(tree_.examples.size(), column.bin_of_zero);
    for (size_t i = 0; i < column.listed.size(); ++i) spread_bins_[column.listed[i]] = column.bins[i];
  }
  const std::uint8_t* const bins = column.is_sparse ? spread_bins_.data() : column.bins.data();
  const int low_missing_bin = split.missing == Split::Missing::low ? column.missing_bin() : -1;
  std::uint32_t* const examples = tree_.examples.data();
  std::uint32_t* const high_side = high_side_.data();
  std::uint32_t middle = node.begin;
  for (std::uint32_t i = node.begin, end = node.end, high_count = 0; i < end; ++i) {
    const std::uint32_t example = examples[i];
    const auto is_low = static_cast<std::uint32_t>((bins[example] <= split.bin) | (bins[example] == low_missing_bin));
    examples[middle] = high_side[high_count] = example;
    middle += is_low;
    high_count += 1 - is_low;
  }
  std::copy_n(high_side, node.end - middle, examples + middle);
  // Examples whose residuals round to nothing leave no trace in the sums.
  const auto is_missing = [&](std::uint32_t example) { return bins[example] == column.missing_bin(); };
  if (column.has_missing && split.missing == Split::Missing::none &&
      std::any_of(examples + middle, examples + node.end, is_missing))
    split.missing = Split::Missing::high;
  return middle;
}

double TreeGrower::extend(int node, Histograms::Group& group, int depth, bool on_credit, const Split* given) {
  Split split = given ? *given : choose(group);
  if (split.column < 0) return 0;
  // A split that does not pay may be followed by one that pays for both.
  double profit = split.gain - cost(split.column);
  const bool is_last = depth + 1 == options_.depth;
  if (profit <= 0 && (on_credit || is_last)) return 0;
  const Tree::Node whole = tree_.nodes[node];
  const std::uint32_t middle = divide(whole, split);
  if (middle == whole.begin || middle == whole.end) return 0;

  const int low = static_cast<int>(tree_.nodes.size());
  tree_.nodes.push_back({whole.begin, middle});
  tree_.nodes.push_back({middle, whole.end});
  if (!is_last) {
    const bool low_is_smaller = middle - whole.begin <= whole.end - middle;
    const Tree::Node smaller = tree_.nodes[low_is_smaller ? low : low + 1];
    Histograms::Group part =
        histograms_.take_out(group, std::span(tree_.examples).subspan(smaller.begin, smaller.size()), depth + 1);
    const bool owes = profit <= 0;
    profit += extend(low_is_smaller ? low : low + 1, part, depth + 1, owes);
    profit += extend(low_is_smaller ? low + 1 : low, group, depth + 1, owes);
  }
  if (profit <= 0) {
    tree_.nodes.resize(low);
    return 0;
  }
  tree_.nodes[node] = {whole.begin, whole.end, split, low, low + 1};
  return profit;
}

}  // namespace rsmap::boosting
