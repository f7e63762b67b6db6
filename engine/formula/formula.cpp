#include "formula/formula.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rsmap {

Formula Formula::of(Value value) {
  Formula formula;
  formula.constant_storage = std::make_shared<const Value>(std::move(value));
  formula.constant = Datum::of(*formula.constant_storage);
  return formula;
}

bool Formula::contains(Op wanted) const {
  return op == wanted ||
         std::any_of(arguments.begin(), arguments.end(), [&](const Formula& part) { return part.contains(wanted); });
}

std::span<const MathFunction> math_functions() {
  // clang-format off
  static constexpr std::array<MathFunction, 22> functions{{
      {"ln", log, nullptr}, {"exp", exp, nullptr}, {"sqrt", sqrt, nullptr},
      {"sin", sin, nullptr}, {"cos", cos, nullptr}, {"tan", tan, nullptr},
      {"asin", asin, nullptr}, {"acos", acos, nullptr}, {"atan", atan, nullptr},
      {"sinh", sinh, nullptr}, {"cosh", cosh, nullptr}, {"tanh", tanh, nullptr},
      {"pow", nullptr, pow}, {"power", nullptr, pow}, {"atan2", nullptr, atan2}, {"mod", nullptr, fmod},
      {"floor", floor, nullptr, false}, {"ceil", ceil, nullptr, false}, {"ceiling", ceil, nullptr, false},
      {"trunc", trunc, nullptr, false}, {"round", round, nullptr, false}, {"log10", log10, nullptr, false}}};
  // clang-format on
  return functions;
}

int find_math_function(std::string_view name, size_t argument_count) {
  for (const MathFunction& function : math_functions()) {
    if (same_name(function.name, name) && argument_count == (function.unary ? 1U : 2U))
      return static_cast<int>(&function - math_functions().data());
  }
  return -1;
}

Comparing comparison_of(const Comparing& left, const Comparing& right) {
  Comparing result;
  if (left.affinity >= Affinity::numeric || right.affinity >= Affinity::numeric) {
    result.affinity = Affinity::numeric;
  } else if (left.affinity == Affinity::none || right.affinity == Affinity::none) {
    result.affinity = std::max(left.affinity, right.affinity);
  }
  const bool right_decides = !left.explicit_collation && (right.explicit_collation || left.collation.empty());
  result.collation = right_decides ? right.collation : left.collation;
  if (same_name(result.collation, "BINARY")) result.collation.clear();
  return result;
}

}  // namespace rsmap
