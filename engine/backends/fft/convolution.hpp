#pragma once

#include <vector>

namespace rsmap::fft {

/// A function of a whole number, which is nothing outside [first, end()).
struct Window {
  int first = 0;
  std::vector<double> values;

  [[nodiscard]] int end() const { return first + static_cast<int>(values.size()); }
  /// The same function of minus the number.
  [[nodiscard]] Window mirrored() const { return {1 - end(), {values.rbegin(), values.rend()}}; }
};

/// Each gives the convolution of a and b on [first, end).
using Convolve = Window (*)(const Window& a, const Window& b, int first, int end);

/// Of probabilities. Long windows go through the Fourier transform, which loses what is below 1e-14 of the peak.
Window convolve_linear(const Window& a, const Window& b, int first, int end);
/// Of logarithms: slow, but right over any range.
Window convolve_log_sum(const Window& a, const Window& b, int first, int end);
/// With max for the sum. It is nearly linear if b is concave, as it is for a count.
Window convolve_log_max(const Window& a, const Window& b, int first, int end);

}  // namespace rsmap::fft
