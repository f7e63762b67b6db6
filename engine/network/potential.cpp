#include "network/potential.hpp"

#include <algorithm>

namespace rsmap {

Projection::Projection(std::span<const int> cardinalities, std::span<const int> places) {
  const bool keeps_all = std::find(places.begin(), places.end(), -1) == places.end();
  if (keeps_all && std::is_sorted(places.begin(), places.end())) return;
  source = {0};
  for (int place = 0; place < std::ssize(places); ++place) {
    const size_t variable = std::find(places.begin(), places.end(), place) - places.begin();
    if (variable == places.size()) break;
    const auto stride =
        std::accumulate(cardinalities.begin() + variable + 1, cardinalities.end(), 1U, std::multiplies());
    std::vector<std::uint32_t> longer;
    for (const std::uint32_t entry : source) {
      for (int label = 0; label < cardinalities[variable]; ++label) longer.push_back(entry + label * stride);
    }
    source = std::move(longer);
  }
  target.assign(source.back() + 1, -1);
  for (size_t entry = 0; entry < source.size(); ++entry) target[source[entry]] = static_cast<int>(entry);
}

/// Calls visit(position in the pattern's lists, entry of the projected table).
template <class Visit>
void PotentialView::for_each_entry(const Visit& visit) const {
  const std::vector<std::uint32_t>& entries = pattern_.entries;
  if (entries.empty() && projection_.is_identity()) {
    for (size_t entry = 0; entry < pattern_.size; ++entry) visit(entry, entry);
  } else if (entries.empty()) {
    for (size_t entry = 0; entry < projection_.source.size(); ++entry) visit(base_ + projection_.source[entry], entry);
  } else if (projection_.is_identity()) {
    for (size_t listed = 0; listed < entries.size(); ++listed) visit(listed, entries[listed]);
  } else {
    for (size_t listed = 0; listed < entries.size(); ++listed) {
      const std::uint32_t offset = entries[listed] - base_;  // wraps round if it lies before the base
      if (offset < projection_.target.size() && projection_.target[offset] >= 0)
        visit(listed, projection_.target[offset]);
    }
  }
}

/// Calls visit(weight's index, feature's value) for the features of one entry.
template <class Visit>
void PotentialView::for_each_weight(size_t listed, const Visit& visit) const {
  const std::uint32_t own = first_ + 1 + pattern_.cases[listed];
  if (pattern_.cases[listed] == Pattern::no_row || !cliques_.exists[own]) return;
  for (const std::uint32_t list : {first_, own}) {
    for (const FeatureValue& item : cliques_.feature_lists[list]) {
      visit(cliques_.weight_index(item.feature, pattern_.rows[listed]), item.value);
    }
  }
}

double PotentialView::score(size_t listed, Weights weights) const {
  if (!cliques_.learned())
    return pattern_.cases[listed] == Pattern::no_row ? 0 : cliques_.scores[first_ + pattern_.cases[listed]];
  double total = 0;
  for_each_weight(listed, [&](size_t weight, double value) { total += weights[weight] * value; });
  return total;
}

void PotentialView::add_scores(Weights weights, std::span<double> table) const {
  if (!is_plain()) return for_each_entry([&](size_t listed, size_t entry) { table[entry] += score(listed, weights); });
  for (const std::uint32_t list : {first_, first_ + 1}) {
    for (const FeatureValue item : cliques_.feature_lists[list]) {
      const double* row = &weights[cliques_.weight_index(item.feature, 0)];
      for (size_t entry = 0; entry < table.size(); ++entry) table[entry] += item.value * row[entry];
    }
  }
}

void PotentialView::add_expected_features(std::span<const double> probabilities, std::span<double> totals) const {
  if (!cliques_.learned()) return;
  if (!is_plain()) {
    return for_each_entry([&](size_t listed, size_t entry) {
      for_each_weight(listed, [&](size_t weight, double value) { totals[weight] += probabilities[entry] * value; });
    });
  }
  for (const std::uint32_t list : {first_, first_ + 1}) {
    for (const FeatureValue item : cliques_.feature_lists[list]) {
      double* row = &totals[cliques_.weight_index(item.feature, 0)];
      for (size_t entry = 0; entry < probabilities.size(); ++entry) row[entry] += item.value * probabilities[entry];
    }
  }
}

std::optional<Potts> PotentialView::potts(Weights weights) const {
  if (!pattern_.potts || !(projection_.is_identity() || projection_.source.size() == pattern_.size))
    return std::nullopt;
  // A sparse Potts pattern lists the diagonal alone.
  return Potts{score(0, weights), pattern_.entries.empty() ? score(1, weights) : 0};
}

}  // namespace rsmap
