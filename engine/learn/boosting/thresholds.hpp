#pragma once

#include <span>
#include <vector>

namespace rsmap::boosting {

/// Up to `bins` - 1 ascending numbers of few digits that cut the sample into parts of about equal size. Sorts the
/// sample.
std::vector<double> choose_thresholds(std::span<double> sample, int bins);

/// How many of the ascending, non-empty `thresholds` are less than the value. No branch depends on the value.
inline size_t count_below(std::span<const double> thresholds, double value) {
  const double* first = thresholds.data();
  for (size_t length = thresholds.size(); length > 1; length -= length / 2) {
    const double* const middle = first + length / 2;
    first = middle[-1] < value ? middle : first;
  }
  return first - thresholds.data() + static_cast<size_t>(*first < value);
}

}  // namespace rsmap::boosting
