#pragma once

#include "backends/continuous/conditional.hpp"

namespace rsmap::continuous {

/// Which backend takes each member of a group.
struct Choice {
  enum class Way {
    gaussian,
    particles,
    /// Gaussian, unless a search shows that the score is no single bell.
    either,
  };

  Way way = Way::gaussian;
  /// For each member, whether particles would take it. Empty if the way is `gaussian`.
  std::vector<bool> by_particles;
  /// For the members that have no USING and are not quadratic.
  std::string_view reason;
};

/// Refuses a USING that cannot be honoured.
Choice choose(const Group& group);

/// The arguments must outlive the result.
std::unique_ptr<Conditional> make_conditional(const Group& group, const Choice& choice, Weights weights);

/// Whether it comes to particles under these labels.
bool needs_particles(const Group& group, const Choice& choice, Weights weights, std::span<const int> labels,
                     Reduction reduction);

/// About how many table entries of exact inference one fit is worth.
double fit_cost(const Group& group, const Choice& choice);

}  // namespace rsmap::continuous
