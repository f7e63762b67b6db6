#pragma once

#include <random>

#include "files/uai/model.hpp"
#include "solve/solve.hpp"

namespace rsmap::test {

/// A network small enough to enumerate, built factor by factor from random numbers.
class SmallNetwork {
 public:
  SmallNetwork(int seed, int variables, int least_labels, int most_labels);

  /// Scores lie within `strength` of 0, but a share `zeros` of the entries is impossible.
  void add_random_table(const std::vector<int>& scope, double strength, double zeros = 0);
  void add_random_tables(int count, int most_arity, double strength, double zeros = 0);
  void add_table(const std::vector<int>& scope, const std::function<double(const std::vector<int>&)>& score);
  /// A large clique that scores scores[sum of its labels].
  void add_sum(const std::vector<int>& scope, std::vector<double> scores, const std::string& backend);
  std::vector<int> random_scope(int arity);

  [[nodiscard]] double score(const std::vector<int>& labels) const;
  [[nodiscard]] Solution solve(const Question& question, const SolveOptions& options = {}) const;
  [[nodiscard]] Network network() const;

  uai::Model model;
  LargeCliques large;
  std::mt19937 random;
};

/// What trying every world gives.
struct AllWorlds {
  explicit AllWorlds(const SmallNetwork& network);

  [[nodiscard]] double largest_error(const Solution& solution) const;

  double log_z;
  std::vector<std::vector<double>> marginals;
  /// Of the possible worlds, best first.
  std::vector<double> scores;
};

}  // namespace rsmap::test
