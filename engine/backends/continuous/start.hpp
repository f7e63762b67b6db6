#pragma once

#include <set>

#include "backends/continuous/draws.hpp"
#include "backends/continuous/terms.hpp"

namespace rsmap::continuous {

/// Guesses values far and near.
class Scatter {
 public:
  Scatter(const Group& group, std::uint64_t seed) : draws(seed), group_(group), incidence_(group.incidence()) {}

  /// A scale between a tenth and ten thousand.
  double any_scale() { return std::pow(10, 5 * std::pow(draws.uniform(), 2) - 1); }
  /// At or between the numbers in the real's cliques, where bounds and measurements are.
  double from_data(int real);
  /// Some of those numbers, each once.
  std::set<double> numbers_near(int real, size_t most);
  /// Draws the reals of members whose score is not finite afresh, until it is. Returns whether that came about.
  bool repair(Terms& terms, Point& point, int attempts);

  Draws draws;

 private:
  /// The parameters and known reals.
  [[nodiscard]] std::vector<double> numbers_of(int member) const;

  const Group& group_;
  Lists<int> incidence_;
};

/// Where to begin under the terms' labels: at START, with good guesses for the rest. Empty if every point tried is
/// impossible. Throws if a score is NaN there.
std::optional<Point> find_start(Terms& terms);

}  // namespace rsmap::continuous
