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
  /// By table, a condition on its key. The rows that fail it have the same cells as when their results were last
  /// written, so those results are not deleted first: they are overwritten if the row is in `cells`, and else stay.
  std::map<std::string, std::string> among;

  [[nodiscard]] std::string rows_to_replace(const Table& table) const {
    const auto found = among.find(table.name);
    return found == among.end() ? "" : found->second;
  }
};

}  // namespace rsmap
