#pragma once

#include "backends/continuous/particles/factor_scores.hpp"
#include "backends/log_messages.hpp"

namespace rsmap::continuous {

/// Belief propagation over one set of particles, in which each node's particles act as its labels.
class Round {
 public:
  /// A particle or a label for each node.
  struct Choice {
    std::vector<int> chosen;
    /// Its score less the logarithm of its chance of being drawn.
    double log_weight;
  };

  /// There is a cloud for each block. Propagates along a spanning tree.
  Round(const Setting& setting, std::vector<Cloud> clouds, std::uint64_t seed);

  /// Propagates through the remaining factors too, until the beliefs settle.
  void close_loops();

  [[nodiscard]] const Cloud& cloud(int node) const { return clouds_[node]; }
  /// Up to a constant.
  [[nodiscard]] std::vector<double> log_belief(int node) const;
  /// Bethe's estimate.
  [[nodiscard]] double log_z() const;
  /// Draws the nodes one after another, each given those before; or, for the best world, takes the likeliest.
  Choice choose();
  /// Writes a choice into the group's terms.
  void place(const Choice& choice, Point& point, std::vector<int>& labels);

 private:
  static constexpr int open = -1;

  /// Combinations of particles of some nodes, which stand for the sum over all of them.
  struct Tuples {
    std::vector<int> nodes;
    std::vector<std::vector<int>> particles;
    std::vector<double> log_weights;
  };

  [[nodiscard]] std::vector<double> cavity(int factor, int position) const;
  [[nodiscard]] double reduce(std::span<const double> scores) const;
  [[nodiscard]] Tuples tuples_over(int factor, std::span<const int> positions, int budget) const;
  std::vector<double> sum_over(int factor, int node, const Tuples& tuples);
  std::vector<double> message(int factor, int target, int budget);
  void send(int factor, int target);
  void sweep(bool with_loops);

  const Setting& setting_;
  const Layout& layout_;
  std::vector<Cloud> clouds_;
  FactorScores scores_;
  std::uint64_t seed_;
  Draws draws_;
  /// By factor and position.
  std::vector<std::vector<std::vector<double>>> messages_;
  std::vector<std::vector<LogProduct>> totals_;
  /// For each node, the particle at which it stands, or `open`.
  std::vector<int> chosen_;
};

}  // namespace rsmap::continuous
