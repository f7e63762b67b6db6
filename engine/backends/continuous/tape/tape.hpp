#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "formula/formula.hpp"

namespace rsmap::continuous {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// An Instruction, once it is settled which reals are known and which parameters never change.
struct Step {
  // clang-format off
  enum class Op : int {
    constant, parameter, known, table, unknown, weight,
    add, subtract, multiply, divide, absolute, minimum, maximum, math1, math2, less, less_equal, equal, select,
    /// A product in which zero beats NaN and infinity, so that a branch not taken adds nothing to a derivative.
    times,
  };
  // clang-format on
  static constexpr int none = -1;

  Op op;
  std::array<int, 3> inputs{none, none, none};
  /// Which parameter, real or math function.
  int index = 0;
  int selection = 0;
  double value = 0;

  [[nodiscard]] bool is_arithmetic() const { return op >= Op::add; }
};

/// Straight-line code whose steps read and write registers. Scores and their derivatives all take this form.
struct Tape {
  std::vector<Step> steps;
  std::vector<int> targets;
  std::vector<int> outputs;
  int register_count = 0;
  /// How many of the steps read a weight.
  int weight_count = 0;
};

/// Calls `use` with an arithmetic step's function of three inputs.
template <class Use>
void with_arithmetic(const Step& step, const Use& use) {
  using Op = Step::Op;
  switch (step.op) {
    case Op::add:
      return use([](double a, double b, double) { return a + b; });
    case Op::subtract:
      return use([](double a, double b, double) { return a - b; });
    case Op::multiply:
      return use([](double a, double b, double) { return a * b; });
    case Op::divide:
      return use([](double a, double b, double) { return a / (b == 0 ? undefined : b); });
    case Op::absolute:
      return use([](double a, double, double) { return std::abs(a); });
    case Op::minimum:
      return use([](double a, double b, double) { return a < b || std::isnan(a) ? a : b; });
    case Op::maximum:
      return use([](double a, double b, double) { return a > b || std::isnan(a) ? a : b; });
    case Op::math1:
      return use([f = math_functions()[step.index].unary](double a, double, double) { return f(a); });
    case Op::math2:
      return use([f = math_functions()[step.index].binary](double a, double b, double) { return f(a, b); });
    case Op::less:
      return use([](double a, double b, double) { return a < b ? 1.0 : 0.0; });
    case Op::less_equal:
      return use([](double a, double b, double) { return a <= b ? 1.0 : 0.0; });
    case Op::equal:
      return use([](double a, double b, double) { return a == b ? 1.0 : 0.0; });
    case Op::select:
      return use([](double a, double b, double c) { return a != 0 ? b : c; });
    default:
      return use([](double a, double b, double) { return (b == 0 ? 0 : a) * (a == 0 ? 0 : b); });
  }
}

}  // namespace rsmap::continuous
