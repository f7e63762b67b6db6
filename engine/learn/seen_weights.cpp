#include "learn/seen_weights.hpp"

#include <bit>
#include <utility>

#include "learn/large_templates.hpp"
#include "support/odometer.hpp"

namespace rsmap {
namespace {

/// Which of a template's weights are kept, in its dense layout.
class SeenWeights {
 public:
  SeenWeights(const Cliques& cliques, bool keeps_all)
      : cliques_(cliques), rows_(cliques.weight_rows), seen_(cliques.features.size() * rows_, keeps_all) {
    keep_feature(Cliques::bias);
    // Centring a number moves the weights of its missing indicator.
    for (const Feature& feature : cliques.features) {
      if (feature.missing >= 0) keep_feature(feature.missing);
    }
  }

  void keep_weights(Weights start) {
    for (size_t i = 0; !start.empty() && i < seen_.size(); ++i) {
      if (start[cliques_.first_weight + i] != 0) seen_[i] = true;
    }
  }

  void keep_cliques(const Network& network, const Evidence& evidence, const std::vector<bool>& latent) {
    std::vector<int> choices;
    std::vector<int> chosen;
    for (size_t clique = 0; clique < cliques_.size(); ++clique) {
      const std::span<const int> variables = cliques_.variables[clique];
      choices.clear();
      for (const int variable : variables)
        choices.push_back(evidence[variable] != unknown ? 1 : latent[variable] ? network.cardinality[variable] : 0);
      if (std::find(choices.begin(), choices.end(), 0) != choices.end()) continue;
      chosen.assign(choices.size(), 0);
      do {
        size_t entry = 0;
        for (size_t i = 0; i < variables.size(); ++i)
          entry = entry * network.cardinality[variables[i]] + std::max(evidence[variables[i]], chosen[i]);
        keep_entry(cliques_.potentials[cliques_.potential_of[clique]], entry);
      } while (next_combination(chosen, choices));
    }
  }

  [[nodiscard]] bool has(size_t feature, size_t row) const { return seen_[feature * rows_ + row]; }

  /// A dense feature is multiplied out on vector instructions, but its unused weights cost each pass over the weights.
  [[nodiscard]] std::vector<bool> choose_dense(std::span<const size_t> uses) const {
    std::vector<bool> dense(uses.size());
    for (size_t feature = 0; feature < uses.size(); ++feature) {
      size_t kept = 0;
      for (size_t row = 0; row < rows_; ++row) kept += has(feature, row) ? 1 : 0;
      constexpr size_t most_waste = 8;
      dense[feature] = kept == rows_ || cliques_.features[feature].role == Feature::Role::number ||
                       (uses[feature] >= 2 * rows_ && kept * most_waste >= rows_);
    }
    return dense;
  }

 private:
  void keep_feature(size_t feature) {
    for (size_t row = 0; row < rows_; ++row) seen_[feature * rows_ + row] = true;
  }

  void keep_entry(const Potential& potential, size_t entry) {
    const Pattern& pattern = cliques_.patterns[potential.pattern];
    size_t listed = entry;
    if (!pattern.entries.empty()) {
      listed = std::lower_bound(pattern.entries.begin(), pattern.entries.end(), entry) - pattern.entries.begin();
      if (listed == pattern.entries.size() || pattern.entries[listed] != entry) return;
    }
    const std::uint32_t own = potential.first + 1 + pattern.cases[listed];
    if (pattern.cases[listed] == Pattern::no_row || !cliques_.exists[own]) return;
    for (const std::uint32_t list : {potential.first, own}) {
      for (const FeatureValue& item : cliques_.feature_lists[list])
        seen_[item.feature * rows_ + pattern.rows[listed]] = true;
    }
  }

  const Cliques& cliques_;
  size_t rows_;
  std::vector<bool> seen_;
};

bool has_only_tables(const Network& network, size_t index) {
  const std::vector<int>& of_reals = network.real.template_of;
  return std::find(of_reals.begin(), of_reals.end(), static_cast<int>(index)) == of_reals.end() &&
         !has_large_cliques(network, network.templates[index]);
}

/// `order` has the old number of each feature.
void renumber(Cliques& cliques, std::span<const std::uint32_t> order) {
  std::vector<std::uint32_t> number(order.size());
  std::vector<Feature> features;
  features.reserve(order.size());
  for (const std::uint32_t old : order) {
    number[old] = features.size();
    features.push_back(std::move(cliques.features[old]));
  }
  for (Feature& feature : features) {
    if (feature.missing >= 0) feature.missing = static_cast<int>(number[feature.missing]);
  }
  cliques.features = std::move(features);
  for (size_t list = 0; list < cliques.feature_lists.size(); ++list) {
    const std::span<FeatureValue> items = cliques.feature_lists[list];
    for (FeatureValue& item : items) item.feature = number[item.feature];
    std::partition(items.begin(), items.end(),
                   [&](const FeatureValue& item) { return item.feature < cliques.dense_count(); });
  }
}

}  // namespace

void keep_seen_weights(Network& network, const Evidence& evidence, const std::vector<bool>& latent,
                       FitOptions& options) {
  const std::vector<double> old_start = std::exchange(options.start, {});
  std::vector<bool>& frozen = options.frozen = {};
  for (size_t index = 0; index < network.templates.size(); ++index) {
    Cliques& cliques = network.templates[index];
    if (!cliques.learned()) continue;
    SeenWeights seen(cliques, cliques.weight_rows == 1 || !has_only_tables(network, index));
    seen.keep_weights(old_start);
    seen.keep_cliques(network, evidence, latent);
    std::vector<size_t> uses(cliques.features.size());
    for (const FeatureValue& item : cliques.feature_lists.items()) ++uses[item.feature];
    const std::vector<bool> dense = seen.choose_dense(uses);
    std::vector<std::uint32_t> order(dense.size());
    std::iota(order.begin(), order.end(), 0);
    // Common features share cache lines, and those of a single row stay in the order of the rows.
    const auto rank = [&](std::uint32_t feature) { return dense[feature] ? 64 : std::bit_width(uses[feature]); };
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return rank(a) > rank(b); });

    const size_t first_weight = frozen.size();
    for (const std::uint32_t feature : order) {
      for (std::uint32_t row = 0; row < cliques.weight_rows; ++row) {
        if (!dense[feature] && !seen.has(feature, row)) continue;
        frozen.push_back(!seen.has(feature, row));
        if (!old_start.empty()) options.start.push_back(old_start[cliques.weight_index(feature, row)]);
        if (!dense[feature]) cliques.sparse_rows.push(row);
      }
      if (!dense[feature]) cliques.sparse_rows.close();
    }
    cliques.first_weight = first_weight;
    renumber(cliques, order);
  }
  network.weight_count = frozen.size();
}

}  // namespace rsmap
