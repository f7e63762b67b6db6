#pragma once

#include <cstddef>

// The dense loops in which sparse factorisation spends its time.
namespace rsmap::continuous {

/// Part of a matrix, whose entry (i, j) is first[i * down + j * across].
struct View {
  const double* first;
  size_t down;
  size_t across;

  double operator()(size_t i, size_t j) const { return first[i * down + j * across]; }
  [[nodiscard]] View from(size_t i, size_t j) const { return {first + i * down + j * across, down, across}; }
};

/// out -= a * the first column of b, where a is `rows` by `depth` and has a `down` of 1.
inline void subtract_column_product(double* __restrict out, View a, View b, int rows, int depth) {
  int k = 0;
  for (; k + 3 <= depth; k += 3) {
    const double* const p = a.first + k * a.across;
    const double* const q = p + a.across;
    const double* const r = q + a.across;
    const double x = b(k, 0);
    const double y = b(k + 1, 0);
    const double z = b(k + 2, 0);
    for (int i = 0; i < rows; ++i) out[i] -= x * p[i] + y * q[i] + z * r[i];
  }
  for (; k < depth; ++k) {
    const double* const p = a.first + k * a.across;
    const double x = b(k, 0);
    for (int i = 0; i < rows; ++i) out[i] -= x * p[i];
  }
}

/// How many columns negated_product() works out at its best speed.
constexpr int product_columns = 4;

/// out = -a * b, where the columns of `out` lie `stride` apart. The result is the same on every processor.
void negated_product(double* out, size_t stride, View a, View b, int rows, int depth, int columns);

}  // namespace rsmap::continuous
