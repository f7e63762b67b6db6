#include "unroll/groups/accumulator.hpp"

#include <algorithm>
#include <cmath>

namespace rsmap {

using Function = Aggregate::Function;

void Accumulator::tally(const Datum& value, int sign) {
  if (count == 0) *this = {.function = function, .origin = value.number()};
  count += sign;
  real_count += value.type == Datum::Type::real ? sign : 0;
  sum += sign * value.number();
  distances += sign * (value.number() - origin);
  squares += sign * (value.number() - origin) * (value.number() - origin);
}

bool Accumulator::remove(const Datum& value) {
  if (value.is_null()) return true;
  if (seeks_extreme()) return --count == 0 || order(value, extreme) != 0 || --extreme_count > 0;
  tally(value, -1);
  return std::isfinite(value.number());
}

Datum Accumulator::result() const {
  if (function == Function::count) return Datum::of(count);
  if (function == Function::any) return Datum::of(count > 0);
  if (count == 0) return function == Function::total ? Datum::of(0.0) : Datum{};
  const auto size = static_cast<double>(count);
  if (function == Function::avg) return Datum::of(sum / size);
  if (function == Function::variance)
    return Datum::of(count == 1 ? 0 : std::max(0.0, squares / size - distances * distances / (size * size)));
  if (seeks_extreme()) return extreme;
  const bool whole = function == Function::sum && real_count == 0 && std::abs(sum) < 0x1p63;
  return whole ? Datum::of(static_cast<std::int64_t>(std::llround(sum))) : Datum::of(sum);
}

}  // namespace rsmap
