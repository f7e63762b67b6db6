#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace rsmap {

/// The score of what cannot happen.
constexpr double impossible = -std::numeric_limits<double>::infinity();

inline double log_add(double a, double b) {
  if (a < b) std::swap(a, b);
  return b == impossible ? a : a + std::log1p(std::exp(b - a));
}

inline double largest(std::span<const double> values) { return *std::max_element(values.begin(), values.end()); }

/// Sets `scaled` to exp(score - shift), with the shift that makes the largest 1, and returns the shift.
/// If every score is impossible, so is the shift, and `scaled` is all zeros. The two spans may be the same.
double exponentiate(std::span<const double> scores, std::span<double> scaled);

/// Turns scores into probabilities, and returns the logarithm of their former total.
double softmax(std::span<double> scores);

double log_sum(std::span<const double> scores);

}  // namespace rsmap
