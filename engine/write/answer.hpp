#pragma once

#include "backends/continuous/solve_with_reals.hpp"
#include "unroll/cells.hpp"

namespace rsmap {

/// A solution, and what of it is to be written.
struct Answer {
  const Cells& cells;
  const Solution& solution;
  const RealSolution& reals;
  /// The world that fills the cells; without one, each gets its likeliest label or its mean.
  std::optional<size_t> world;
  /// Which of the tables with a row for each label or world to fill. The others are emptied within the scope.
  bool lists_beliefs;
  bool lists_worlds;
  /// By table, a condition on its key. If there is one, the results of the rows that fail it stay as they are.
  std::map<std::string, std::string> among;

  [[nodiscard]] std::string rows_to_replace(const Table& table) const {
    const auto found = among.find(table.name);
    return found == among.end() ? "" : found->second;
  }
};

}  // namespace rsmap
