#pragma once

#include "support/log_math.hpp"

// Messages as logarithms, for the code that must cope with zeros and with any range of scores.
namespace rsmap {

/// A sum of logarithms from which one can be taken out again, even minus infinity.
struct LogProduct {
  double finite = 0;
  int zeros = 0;

  void multiply(double factor) { factor == impossible ? void(++zeros) : void(finite += factor); }
  void divide(double factor) { factor == impossible ? void(--zeros) : void(finite -= factor); }
  [[nodiscard]] double value() const { return zeros > 0 ? impossible : finite; }
  [[nodiscard]] double without(double factor) const {
    LogProduct rest = *this;
    rest.divide(factor);
    return rest.value();
  }
};

/// Shifts a message so that its largest entry is 0. Around a loop of hard constraints the others can double with every
/// sweep, so they are held above a floor: a finite score must never turn into an impossible one.
inline void normalise_log_message(std::span<double> message) {
  constexpr double floor = -1e9;
  const double top = largest(message);
  for (double& entry : message) entry = entry == impossible ? entry : std::max(entry - top, floor);
}

/// A zero is certain, so it is not damped.
inline double damped(double before, double after, double damping) {
  return before == impossible || after == impossible ? after : after + damping * (before - after);
}

/// How much one entry of a message has changed. A label that is already out of the running may sink for ever without
/// that counting.
inline double message_change(double before, double after, double log_belief) {
  constexpr double negligible = -20;
  return before == after || (after < before && log_belief < negligible) ? 0 : std::abs(after - before);
}

}  // namespace rsmap
