#pragma once

#include <algorithm>
#include <span>

#include "network/large_clique.hpp"
#include "network/real_network.hpp"
#include "support/lists.hpp"

// A model unrolled over the data: every cell is a variable, known or not. Which are known is kept apart, as Evidence.
namespace rsmap {

/// For each variable, the position of its known label, or `unknown`.
using Evidence = std::vector<int>;
constexpr int unknown = -1;

/// The most entries that one clique's table may have.
constexpr size_t max_table_size = size_t{1} << 24U;

/// The shape of a clique's table, in which the last variable changes fastest. Entries of the same *case* have the same
/// score or the same features, so a potential stores those once for each case.
struct Pattern {
  static constexpr int no_row = -1;

  std::uint32_t size = 1;
  int case_count = 0;
  /// The entries that `cases` lists, ascending; empty if it lists them all.
  std::vector<std::uint32_t> entries;
  /// `no_row` where the template's row does not exist.
  std::vector<int> cases;
  /// For a learned template: the combination of labels, as a row of its weights.
  std::vector<int> rows;
  /// Two variables, with one score on the diagonal and one off it.
  bool potts = false;
  /// A single case, and entry i takes row i of the weights.
  bool plain = false;
};

struct Potential {
  std::uint32_t pattern;
  /// With fixed weights, the first case's place in `scores`. With learned ones, the place in `feature_lists` of the
  /// features that all cases share; each case's own follow.
  std::uint32_t first;
};

/// Take it by reference: a copy goes through the stack in pieces, and reading `value` then stalls.
#pragma pack(push, 4)
struct FeatureValue {
  std::uint32_t feature;
  double value;
};
#pragma pack(pop)

struct Feature {
  enum class Role { indicator, number, sparse };

  std::string name;
  Role role = Role::indicator;
  /// For a number: the feature that says it is missing, or -1.
  int missing = -1;
};

/// One template's cliques.
struct Cliques {
  static constexpr std::uint32_t bias = 0;
  static constexpr size_t no_weight = SIZE_MAX;

  std::string name;
  BackendChoice backend;
  Lists<int> variables;
  std::vector<std::uint32_t> potential_of;

  std::vector<Pattern> patterns;
  std::vector<Potential> potentials;
  std::vector<double> scores;
  Lists<FeatureValue> feature_lists;
  /// For each feature list: whether the row exists in that case.
  std::vector<bool> exists;

  /// Empty unless the weights are learned.
  std::vector<Feature> features;
  size_t weight_rows = 0;
  size_t first_weight = 0;
  /// A feature is *dense*, with a weight for every row, unless learning has made it *sparse*. Those come last, here and
  /// in every feature list, and have weights for these rows alone, ascending.
  Lists<std::uint32_t> sparse_rows;

  [[nodiscard]] bool learned() const { return !features.empty(); }
  [[nodiscard]] size_t size() const { return potential_of.size(); }
  [[nodiscard]] size_t dense_count() const { return features.size() - sparse_rows.size(); }
  /// For a dense feature.
  [[nodiscard]] size_t weight_index(size_t feature, size_t row) const {
    return first_weight + feature * weight_rows + row;
  }
  /// Where any feature's weights begin; for features.size(), where the template's end.
  [[nodiscard]] size_t weights_from(size_t feature) const {
    const size_t dense = std::min(feature, dense_count());
    return weight_index(dense, 0) + sparse_rows.offset(feature - dense);
  }
  /// For any feature; `no_weight` if it has none for that row.
  [[nodiscard]] size_t find_weight(size_t feature, size_t row) const {
    if (feature < dense_count()) return weight_index(feature, row);
    const std::span<const std::uint32_t> rows = sparse_rows[feature - dense_count()];
    const auto found = std::lower_bound(rows.begin(), rows.end(), row);
    return found != rows.end() && *found == row ? weights_from(feature) + (found - rows.begin()) : no_weight;
  }
  /// Calls visit(row, index) for each weight of any feature.
  template <class Visit>
  void for_each_weight(size_t feature, const Visit& visit) const {
    const size_t first = weights_from(feature);
    const bool dense = feature < dense_count();
    for (size_t index = first, end = weights_from(feature + 1); index < end; ++index)
      visit(dense ? index - first : sparse_rows[feature - dense_count()][index - first], index);
  }
};

struct Network {
  /// The number of labels of each variable.
  std::vector<int> cardinality;
  std::vector<Cliques> templates;
  size_t weight_count = 0;
  LargeCliques large;
  RealNetwork real;

  [[nodiscard]] size_t clique_count() const {
    size_t count = large.size() + real.size();
    for (const Cliques& cliques : templates) count += cliques.size();
    return count;
  }
};

}  // namespace rsmap
