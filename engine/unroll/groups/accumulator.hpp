#pragma once

#include "formula/evaluator.hpp"
#include "plan/plan.hpp"

namespace rsmap {

/// The running state of one aggregate. NULLs are ignored, as in SQL.
struct Accumulator {
  Aggregate::Function function;
  std::int64_t count = 0;
  std::int64_t real_count = 0;
  double sum = 0;
  /// Sums of the distances from `origin`, and of their squares, which do not cancel as raw squares would.
  double origin = 0;
  double distances = 0;
  double squares = 0;
  Datum extreme;
  std::int64_t extreme_count = 0;

  /// `compare` orders two values, for min and max.
  template <class Compare>
  void add(const Datum& value, const Compare& compare) {
    if (value.is_null()) return;
    if (!seeks_extreme()) return tally(value, 1);
    const int sign = count++ == 0                           ? 1
                     : function == Aggregate::Function::max ? compare(value, extreme)
                                                            : compare(extreme, value);
    if (sign > 0) extreme = value;
    extreme_count = sign > 0 ? 1 : extreme_count + (sign == 0 ? 1 : 0);
  }
  /// Takes out a number added earlier. Returns false if the state is then lost, and must be built afresh.
  bool remove(const Datum& value);
  [[nodiscard]] Datum result() const;
  [[nodiscard]] bool seeks_extreme() const {
    return function == Aggregate::Function::min || function == Aggregate::Function::max;
  }

 private:
  void tally(const Datum& value, int sign);
};

}  // namespace rsmap
