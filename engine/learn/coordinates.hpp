#pragma once

#include <array>

#include "support/parallel.hpp"

// Passes over a vector of weights, on all threads if it is long.
namespace rsmap {

constexpr size_t coordinates_per_task = size_t{1} << 15U;

template <class Visit>
void for_each_coordinate(size_t count, const Visit& visit) {
  if (count == 0) return;
  parallel_ranges(count, coordinates_per_task, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) visit(i);
  });
}

template <class Term>
double sum_of_coordinates(size_t count, const Term& term) {
  return parallel_sum(count, coordinates_per_task, [&term](size_t i, size_t end) {
    // Several sums, so that no addition waits for the one before.
    const Term own = term;
    std::array<double, 4> sums{};
    for (; i + sums.size() <= end; i += sums.size()) {
      sums[0] += own(i);
      sums[1] += own(i + 1);
      sums[2] += own(i + 2);
      sums[3] += own(i + 3);
    }
    for (; i < end; ++i) sums[0] += own(i);
    return sums[0] + sums[1] + sums[2] + sums[3];
  });
}

}  // namespace rsmap
