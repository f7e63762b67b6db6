#pragma once

#include <optional>

#include "network/network.hpp"

namespace rsmap {

/// Picks the entries of a clique's table that remain once some variables are fixed, with the rest in a new order.
/// The fixed labels add a *base* to every source entry.
struct Projection {
  /// Both are empty if nothing is fixed or reordered.
  std::vector<std::uint32_t> source;
  /// The inverse of `source`, with -1 elsewhere.
  std::vector<int> target;

  /// `places[i]` is where variable i goes, or -1 if it is fixed.
  Projection(std::span<const int> cardinalities, std::span<const int> places);
  Projection() = default;
  [[nodiscard]] bool is_identity() const { return source.empty(); }
};

struct Potts {
  double same;
  double different;
};

/// A potential, seen through a projection. It is all that solvers and learners know of templates and features.
class PotentialView {
 public:
  PotentialView(const Cliques& cliques, std::uint32_t potential, const Projection& projection, std::uint32_t base)
      : cliques_(cliques),
        pattern_(cliques.patterns[cliques.potentials[potential].pattern]),
        first_(cliques.potentials[potential].first),
        projection_(projection),
        base_(base) {}

  void add_scores(Weights weights, std::span<double> table) const;
  /// Adds each feature's expected value, under these probabilities of the entries, to its weight's place.
  void add_expected_features(std::span<const double> probabilities, std::span<double> totals) const;
  /// Empty unless the pattern is Potts and no variable is fixed.
  [[nodiscard]] std::optional<Potts> potts(Weights weights) const;

 private:
  template <class Visit>
  void for_each_entry(const Visit& visit) const;
  template <class Visit>
  void for_each_weight(size_t listed, bool with_shared, const Visit& visit) const;
  [[nodiscard]] bool exists(size_t listed) const;
  /// Whether the features that all cases share are best multiplied out for every row of the weights.
  [[nodiscard]] bool goes_by_rows(size_t entries) const;
  [[nodiscard]] double score(size_t listed, Weights weights) const;
  [[nodiscard]] bool is_plain() const {
    return pattern_.plain && pattern_.size == cliques_.weight_rows && projection_.is_identity();
  }

  const Cliques& cliques_;
  const Pattern& pattern_;
  std::uint32_t first_;
  const Projection& projection_;
  std::uint32_t base_;
};

}  // namespace rsmap
