#pragma once

namespace rsmap::boosting {

/// Sends the examples in the bins up to `bin` to the low side, and the others to the high one.
struct Split {
  enum class Missing { none, low, high };

  int column = -1;
  int bin = 0;
  Missing missing = Missing::none;
  /// In the objective.
  float gain = 0;
};

}  // namespace rsmap::boosting
