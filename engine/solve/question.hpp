#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>

#include "support/control.hpp"

namespace rsmap {

enum class Method { automatic, exact, bp, gibbs, mcsat };

struct SolveOptions {
  /// Half a second of exact inference, or so.
  static constexpr double usual_allowance = 1U << 27U;

  Method method = Method::automatic;
  int sweeps = 500;
  /// On the relative change of messages. 0 runs every sweep.
  double tolerance = 1e-5;
  /// By default none, until the messages stop settling.
  std::optional<double> damping;
  std::uint64_t seed = 0;
  double memory_bytes = 4.0 * (1U << 30U);
  /// Table entries that exact inference may always spend, shared out among the components. The effort of sampling, of
  /// searching and of every second attempt scales with it.
  double exact_allowance = usual_allowance;
  /// How many worlds a sampler averages, unless its template says. By default, the larger the network the fewer.
  std::optional<int> samples;
  /// Whether samplers are to estimate log Z, which doubles their work.
  bool needs_log_z = false;
  Control control;
  /// Held by a component that needs so much of the budget that the others must wait.
  std::shared_ptr<std::recursive_mutex> memory_turn = std::make_shared<std::recursive_mutex>();

  [[nodiscard]] double effort() const { return exact_allowance / usual_allowance; }
};

/// What a component is solved for. Learning asks again and again, and needs answers that vary smoothly.
enum class Purpose { marginals, learning, best_worlds };

/// From best to worst.
enum class Status { exact, converged, sampled, not_converged };

/// How solving went, for one component or for several.
struct Outcome {
  Status status = Status::exact;
  int sweeps = 0;
  /// Empty if it was not worked out.
  std::optional<double> log_z = 0;
  /// The largest standard error of a marginal. Empty if nothing was sampled.
  std::optional<double> sampling_error;

  void include(const Outcome& other) {
    status = std::max(status, other.status);
    sweeps = std::max(sweeps, other.sweeps);
    log_z = log_z && other.log_z ? std::optional(*log_z + *other.log_z) : std::nullopt;
    sampling_error = std::max(sampling_error, other.sampling_error);
  }
};

}  // namespace rsmap
