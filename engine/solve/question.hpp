#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "support/control.hpp"

namespace rsmap {

enum class Method { automatic, exact, bp };

struct SolveOptions {
  Method method = Method::automatic;
  int sweeps = 500;
  /// On the relative change of messages. 0 runs every sweep.
  double tolerance = 1e-5;
  /// By default none, until the messages stop settling.
  std::optional<double> damping;
  std::uint64_t seed = 0;
  double memory_bytes = 4.0 * (1U << 30U);
  /// Table entries that exact inference may always spend, shared out among the components: about a second of work.
  double exact_allowance = 1U << 27U;
  Control control;
};

/// From best to worst.
enum class Status { exact, converged, not_converged };

/// How solving went, for one component or for several.
struct Outcome {
  Status status = Status::exact;
  int sweeps = 0;
  /// Empty if it was not worked out.
  std::optional<double> log_z = 0;

  void include(const Outcome& other) {
    status = std::max(status, other.status);
    sweeps = std::max(sweeps, other.sweeps);
    log_z = log_z && other.log_z ? std::optional(*log_z + *other.log_z) : std::nullopt;
  }
};

}  // namespace rsmap
