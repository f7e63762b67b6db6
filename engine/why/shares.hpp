#pragma once

#include "why/influence.hpp"
#include "why/part_solver.hpp"

namespace rsmap {

/// Which cell is explained, and between which of its labels.
struct Contest {
  int cell;
  int label;
  int versus;
};

/// One clique's part in the log-odds, or that of one of its features.
struct LogOddsShare {
  static constexpr int whole_clique = -1;

  int clique;
  int feature;
  double contribution;
  /// The same with each measurement counted from its typical value, and the difference given to the bias.
  double centred;
  /// What the feature is expected to be, given the label.
  double value = 0;
};

/// Shares out the message that a small influence sends to the cell. `cavity` has what its neighbours would believe
/// without the cell.
std::vector<LogOddsShare> share_out(const RecalledNetwork& whole, Weights weights, const Knowledge& knowledge,
                                    const Influence& influence, const CellBeliefs& cavity, const Contest& contest);

}  // namespace rsmap
