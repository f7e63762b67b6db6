#pragma once

#include "backends/walk/chain.hpp"
#include "network/world.hpp"
#include "solve/question.hpp"

namespace rsmap {

/// Local search for a subgraph's best worlds. From its first possible world on, it breaks no constraint.
class Search {
 public:
  /// The arguments must outlive it.
  Search(const Subgraph& graph, const Tables& tables, std::span<const double> fields, const SolveOptions& options);

  /// Finds the best world of all if one minimum cut can: every variable has two labels, and every factor is a pair
  /// that prefers them equal. Returns whether it did.
  bool cut_exactly();
  /// Reads a possible world off max-product's beliefs. Returns false if it proves that there is none.
  bool start_from(std::span<const double> log_beliefs, bool are_exact);
  /// Climbs to where no single change helps, and then spends a few times the allowance on larger moves.
  void improve(double allowance);
  /// The world in hand, and the best of those near it and of those met on the way.
  std::vector<World> best_worlds(int count, double allowance);

  [[nodiscard]] const std::vector<int>& labels() const { return chain_.state.labels(); }

 private:
  [[nodiscard]] bool may_go_on(double last_work) const;
  void climb();
  void force_blocked_labels(double last_work);
  void expand_labels(double last_work);
  void polish(double last_work);
  [[nodiscard]] double typical_loss();
  void start_afresh(int number, std::span<const int> otherwise);
  void anneal(double temperature, int sweeps);

  const Subgraph& graph_;
  const SolveOptions& options_;
  LocalModel model_;
  Chain chain_;
  Assignment& state_;
  std::vector<std::vector<int>> local_optima_;
};

}  // namespace rsmap
