#pragma once

#include "backends/continuous/particles/round.hpp"

namespace rsmap::continuous {

/// What one round says about the whole group.
struct Estimate {
  double log_z = impossible;
  Moments moments;
  /// For each label of each free discrete variable in turn.
  std::vector<double> log_probabilities;
  /// The effective number of particles of the node that has the fewest.
  double weakest_count = 0;
  /// Whether weighted draws from the spanning tree were enough.
  bool from_tree = false;
};

/// Whether weighted draws can remove the bias of belief propagation: the graph has loops, and is small.
bool can_reweigh(const Layout& layout);

/// Takes a round whose loops are not yet closed.
Estimate estimate_from(Round& round, const Setting& setting);

/// The largest standard error, over independent rounds, of a probability or of a mean in standard deviations.
double standard_error(std::span<const Estimate> rounds, const Estimate& average);
Estimate average_of(std::span<const Estimate> rounds);

}  // namespace rsmap::continuous
