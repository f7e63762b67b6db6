#pragma once

#include "why/shares.hpp"

namespace rsmap {

/// Why one cell has one label rather than another. Each of its cliques sends it a message, which rests on what the
/// neighbours would believe without the cell. On a tree the messages add up to the log-odds.
class Explanation {
 public:
  struct Reason {
    /// Positions in Network::templates. There are several only where REAL cells tie cliques together.
    std::vector<int> templates;
    /// The other cells of the cliques.
    std::vector<int> neighbours;
    /// Empty for a whole clique.
    std::string feature;
    double value = 0;
    /// As in LogOddsShare. `typical` is NaN for what is no measurement.
    double contribution = 0;
    double centred = 0;
    double typical = NAN;
  };

  /// Solves the cell's connected component. The arguments must outlive it.
  Explanation(const RecalledNetwork& whole, Weights weights, PartSolver& solver, const Knowledge& knowledge, int cell);

  /// For the cell and its unknown neighbours.
  [[nodiscard]] const CellBeliefs& beliefs() const { return beliefs_; }
  /// Ask before reasons(). As PartSolver::logarithms().
  std::vector<double> log_beliefs(std::span<const int> wanted) {
    return solver_.logarithms(cell_, beliefs_[cell_], wanted);
  }
  [[nodiscard]] Status status() const { return status_; }

  /// The largest first.
  std::vector<Reason> reasons(int label, int versus);

 private:
  CellBeliefs cavity_beliefs();
  Reason solve_influence(const Influence& influence, const CellBeliefs& cavity, const Contest& contest);
  [[nodiscard]] Reason reason_for(std::span<const int> cliques) const;

  const RecalledNetwork& whole_;
  Weights weights_;
  PartSolver& solver_;
  const Knowledge& knowledge_;
  int cell_;
  std::vector<Influence> influences_;
  std::vector<int> neighbours_;
  std::vector<int> component_;
  CellBeliefs beliefs_;
  Status status_;
};

}  // namespace rsmap
