#pragma once

#include "backends/continuous/real_model.hpp"

namespace rsmap::continuous {

/// The graph on which particles pass messages. A *node* is a block of reals that always appear together, or a free
/// discrete variable. Reals that only `gaussian` members touch get no node: they are integrated out.
struct Layout {
  static constexpr int none = -1;

  /// All the members over the same nodes.
  struct Factor {
    /// The first is the one nearest the root.
    std::vector<int> nodes;
    std::vector<int> members;
    std::vector<int> gaussian_parts;
    bool closes_loop = false;
  };

  /// `by_particles` has an entry for each member, and `free` lists discrete variables.
  Layout(const Group& group, const std::vector<bool>& by_particles, std::vector<int> free);

  [[nodiscard]] int block_count() const { return static_cast<int>(blocks.size()); }
  [[nodiscard]] int node_count() const { return block_count() + static_cast<int>(free.size()); }
  [[nodiscard]] int blocks_among(std::span<const int> nodes) const;
  /// The memory that one round takes.
  [[nodiscard]] double bytes() const;

  /// The reals of the first nodes. The free discrete variables come after them.
  Lists<int> blocks;
  std::vector<int> free;
  std::vector<int> node_of_real;
  std::vector<int> axis_of_real;
  std::vector<int> node_of_discrete;
  /// For each node, its number of particles or labels.
  std::vector<int> counts;
  /// The members around each connected set of reals that is integrated out.
  std::vector<std::vector<int>> gaussian_parts;
  /// Both are in breadth-first order.
  std::vector<Factor> factors;
  std::vector<int> node_order;
  /// For each node: (factor, position in it).
  Lists<std::pair<int, int>> links;
  bool loopy = false;
};

}  // namespace rsmap::continuous
