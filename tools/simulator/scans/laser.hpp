#pragma once

#include "interior.hpp"
#include "scans/scan.hpp"

namespace rsmap::simulator {

struct TracedScan {
  sensors::Scan scan;
  /// One for each beam.
  std::vector<Origin> origins;
};

/// The scans of a random laser along the tour, with the errors that remain after SLAM, and people about.
std::vector<TracedScan> take_scans(const Interior& interior, Random& random);

}  // namespace rsmap::simulator
