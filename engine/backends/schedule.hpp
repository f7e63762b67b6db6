#pragma once

#include <functional>

#include "network/subgraph.hpp"

namespace rsmap {

/// The order in which belief propagation visits variables. A forest is walked from the leaves to the roots and back,
/// which is exact. Any other graph is coloured: variables of one colour share no factor, so threads can split them and
/// the result is the same for any number of threads.
class Schedule {
 public:
  /// Visits order()[first], order()[first + step], ... up to `end`, and returns the largest change.
  using Visit = std::function<double(int first, int end, int step)>;

  explicit Schedule(const Subgraph& graph);

  [[nodiscard]] const std::vector<int>& order() const { return colours_.items(); }
  /// Whether the variables of one visit may be neighbours.
  [[nodiscard]] bool is_sequential() const { return is_forest_; }
  /// `grain` is how many variables make a task worth a thread's while.
  double sweep(size_t grain, const Visit& visit) const;

 private:
  bool is_forest_;
  Lists<int> colours_;
};

/// Each variable comes after a neighbour, unless it is the first of its connected part.
std::vector<int> breadth_first_order(const Subgraph& graph, const Lists<int>& incidence);

}  // namespace rsmap
