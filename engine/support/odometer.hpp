#pragma once

#include <span>

namespace rsmap {

/// Moves to the next combination of digits, the last one fastest. Returns false on wrapping round to all zeros.
inline bool next_combination(std::span<int> digits, std::span<const int> limits) {
  for (size_t i = digits.size(); i-- > 0; digits[i] = 0) {
    if (++digits[i] < limits[i]) return true;
  }
  return false;
}

}  // namespace rsmap
