#pragma once

#include <mutex>

#include "backends/continuous/tape/derivatives.hpp"
#include "network/network.hpp"

namespace rsmap::continuous {

/// A program, compiled for those cliques of one template that have their unknown reals in the same places.
class Kernel {
 public:
  static constexpr int known = -1;

  /// `places` gives each of a clique's reals its number among the clique's distinct unknowns, or `known`.
  Kernel(const Network& network, std::span<const int> cliques, std::span<const int> places);

  [[nodiscard]] int unknown_count() const { return static_cast<int>(unknown_positions.size()); }
  /// Compiled on first use, by whichever thread comes first.
  [[nodiscard]] const Derivatives& derivatives() const;

  const Cliques& owner;
  const Program& program;
  /// For each unknown, a position among the clique's reals.
  std::vector<int> unknown_positions;
  int discrete_count;
  Tape score;
  bool quadratic = true;
  /// Whether the unknowns pass through a corner or a jump.
  bool rough = false;
  /// For each unknown, whether it passes through a function that repeats itself.
  std::vector<bool> periodic;

 private:
  int root_ = 0;
  mutable Expressions graph_;
  mutable std::once_flag compiled_;
  mutable Derivatives derivatives_;
};

}  // namespace rsmap::continuous
