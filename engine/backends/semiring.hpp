#pragma once

#include "support/log_math.hpp"

// Ways to add and multiply potentials, so that one body serves for sums and for maxima, in either scale.
namespace rsmap {

/// Fast, but it can underflow.
struct LinearSum {
  static constexpr bool logarithmic = false;
  static constexpr double zero = 0;
  static constexpr double one = 1;
  static double add(double a, double b) { return a + b; }
  static double multiply(double a, double b) { return a * b; }
  /// Zero over zero is zero. It has no branch, so that loops of it are vectorised.
  static double divide(double a, double b) { return a / (b + (b == 0 ? 1 : 0)); }
  static double to_log(double value) { return std::log(value); }
  static double to_linear(double value) { return value; }
};

struct LogScale {
  static constexpr bool logarithmic = true;
  static constexpr double zero = impossible;
  static constexpr double one = 0;
  static double multiply(double a, double b) { return a + b; }
  static double divide(double a, double b) { return b == zero ? zero : a - b; }
  static double to_log(double value) { return value; }
  static double to_linear(double value) { return std::exp(value); }
};

struct LogSum : LogScale {
  static double add(double a, double b) { return log_add(a, b); }
};

struct LogMax : LogScale {
  static double add(double a, double b) { return a > b ? a : b; }
};

}  // namespace rsmap
