#pragma once

#include <optional>

#include "backends/continuous/tape/tape.hpp"
#include "support/hash.hpp"

namespace rsmap::continuous {

/// A growing graph of steps, whose inputs are earlier steps. It folds constants, and stores no expression twice.
class Expressions {
 public:
  int add(Step step);
  int add(Step::Op op, int a, int b = Step::none, int c = Step::none) { return add({op, {a, b, c}}); }
  int constant(double value) { return add({.op = Step::Op::constant, .value = value}); }
  /// Applies one of math_functions().
  int call(std::string_view function, int a, int b = Step::none);

  const Step& operator[](int id) const { return steps_[id]; }
  [[nodiscard]] bool equals(int id, double value) const { return is_constant(id) && steps_[id].value == value; }
  /// Just the steps that these outputs need.
  [[nodiscard]] Tape tape(std::span<const int> outputs) const;

 private:
  [[nodiscard]] bool is_constant(int id) const { return steps_[id].op == Step::Op::constant; }
  std::optional<int> folded(const Step& step);
  std::optional<int> simplified(const Step& step);

  std::vector<Step> steps_;
  TextMap<int> ids_;
};

/// The name of a math1 or math2 step's function, or nothing.
std::string_view function_name(const Step& step);

}  // namespace rsmap::continuous
