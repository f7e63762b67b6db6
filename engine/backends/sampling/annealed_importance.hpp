#pragma once

#include "backends/walk/local_model.hpp"
#include "support/control.hpp"

namespace rsmap {

struct LogZEstimate {
  double log_z;
  /// False if a few runs carry nearly all the weight, when the estimate is likely to be too low.
  bool is_reliable;
};

/// Annealed importance sampling, with about `sweeps` in all: each run starts from the fields alone, whose Z is known,
/// and turns the factors up by degrees.
LogZEstimate estimate_log_z(const LocalModel& model, std::span<const double> fields, int sweeps, std::uint64_t seed,
                            const Control& control);

}  // namespace rsmap
