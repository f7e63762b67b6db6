#pragma once

#include "warm/edit_graph.hpp"

namespace rsmap {

/// Connected unknown variables around some changes: whole components, or a part cut out of a large one.
struct Ball {
  /// Of both versions, ascending.
  std::vector<int> variables;
  /// For each variable with a clique that the ball cuts, the score that each of its labels gets from outside.
  std::map<int, std::vector<double>> rim;
};

/// The variables that a warm run solves again. It starts around the seeds, and only ever grows.
class Reach {
 public:
  /// Throws CannotReuse whenever it comes to hold more than `most` variables.
  Reach(EditGraph& graph, size_t most);

  /// Takes in all that lies within that many steps of these variables.
  void grow(std::vector<int> from, int steps);
  /// Grows until it ends only where the network can be cut, and returns its connected parts.
  std::vector<Ball> balls();

 private:
  void take(int variable);
  Ball flood(int seed, std::vector<bool>& visited);
  void fill_rim(Ball& ball);
  /// Whether the clique has an unknown variable outside. If so, it leaves them all in `free_`.
  bool crosses(int clique);

  EditGraph& graph_;
  size_t room_;
  std::vector<bool> inside_;
  std::vector<int> free_;
};

}  // namespace rsmap
