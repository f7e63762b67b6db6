#pragma once

#include <span>

namespace rsmap {

struct Exponentiated {
  double shift;
  /// Whether a finite score lay so far below the largest that it came out as zero.
  bool underflows;
};

/// As exponentiate(), on vector instructions. It raises no floating-point underflow, but reports it.
Exponentiated vector_exp(std::span<const double> scores, std::span<double> scaled);

/// As softmax(), likewise.
double vector_softmax(std::span<double> scores);

}  // namespace rsmap
