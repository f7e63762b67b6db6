#pragma once

#include "backends/fft/convolution.hpp"
#include "support/control.hpp"

namespace rsmap::fft {

/// The distribution of a sum of independent terms, built up pair by pair, and then what each term makes of a function
/// of that sum.
class ConvolutionTree {
 public:
  /// Entries of `negligible` or less are dropped from both ends of each inner window.
  ConvolutionTree(std::vector<Window> leaves, Convolve convolve, double negligible, const Control& control);

  [[nodiscard]] const Window& root() const { return levels_.back()[0]; }
  /// For each leaf, over its own window: the function, summed over all the other terms.
  [[nodiscard]] std::vector<Window> distribute(Window function) const;

 private:
  std::vector<std::vector<Window>> levels_;
  Convolve convolve_;
  const Control& control_;
};

}  // namespace rsmap::fft
