#pragma once

#include <queue>

#include "backends/junction_tree/elimination.hpp"
#include "support/random.hpp"

namespace rsmap {

/// The graph of which variables share a table, as greedy elimination changes it. Each attempt uses up a copy.
class Eliminator {
 public:
  Eliminator(const Subgraph& graph, const Control& control);

  /// Always takes the variable that joins the fewest new pairs, weighted by their labels. A `seed` other than 0 blurs
  /// that count, for another order.
  std::optional<Elimination> least_fill(double most_entries, std::uint64_t seed);
  /// Follows `order`, but for variables of at most two neighbours. A front that crosses a grid beats least fill.
  std::optional<Elimination> sweep(double most_entries, std::span<const int> order);

  /// Steps taken, each of which costs about as much as an entry of a table.
  [[nodiscard]] double work() const { return work_; }

 private:
  using Candidate = std::pair<double, int>;

  std::optional<Elimination> run(double most_entries);
  const std::vector<int>& remaining_neighbours(int variable);
  [[nodiscard]] bool joined(int a, int b) const;
  void mark(std::span<const int> variables);
  double count_fill(int variable);
  void offer(int variable);
  void enqueue(int variable, double cost);
  void join(int a, int b);
  void eliminate(int variable);

  const Subgraph& graph_;
  const Control& control_;
  std::vector<std::vector<int>> neighbours_;
  std::vector<size_t> degree_;
  std::vector<char> gone_;
  std::vector<std::int64_t> marks_;
  std::int64_t latest_mark_ = 0;
  /// Under least_fill(), what each variable's fill is multiplied by; under sweep(), its rank.
  std::vector<double> bias_;
  bool sweeps_ = false;
  std::vector<double> costs_;
  std::vector<double> fill_;
  /// The variables, beyond its neighbours, whose fill the current step has lessened.
  std::vector<int> relieved_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  Elimination result_;
  double work_ = 0;
};

}  // namespace rsmap
