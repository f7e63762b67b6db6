#include "network/program_run.hpp"

#include <cmath>

#include "formula/formula.hpp"

namespace rsmap {

using Op = Instruction::Op;

double ProgramRun::value_of(const Instruction& step, std::span<const double> reals, std::span<const int> labels) const {
  if (step.op == Op::parameter) return parameters_[step.a];
  if (step.op == Op::real) return reals[step.a];
  if (step.op == Op::table) {
    size_t entry = 0;
    for (const int position : program_.selections[step.b]) entry = entry * cardinalities_[position] + labels[position];
    return parameters_[step.a + entry];
  }
  const double a = values_[step.a];
  const double b = values_[step.b];
  // clang-format off
  switch (step.op) {
    case Op::weight: return weights_[static_cast<size_t>(a)];
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::absolute: return std::abs(a);
    case Op::minimum: return std::min(a, b);
    case Op::maximum: return std::max(a, b);
    case Op::math1: return math_functions()[step.c].unary(a);
    case Op::math2: return math_functions()[step.c].binary(a, b);
    case Op::less: return a < b ? 1 : 0;
    case Op::less_equal: return a <= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    default: return a != 0 ? b : values_[step.c];
  }
  // clang-format on
}

double ProgramRun::score(std::span<const double> reals, std::span<const int> labels) {
  for (size_t at = 0; at < values_.size(); ++at) values_[at] = value_of(program_.steps[at], reals, labels);
  return values_.back();
}

void ProgramRun::add_features(double share, std::span<double> totals) const {
  // Weights reach the score through sums, products and choices only.
  std::vector<double> slopes(values_.size());
  slopes.back() = share;
  for (size_t at = slopes.size(); at-- > 0;) {
    const Instruction& step = program_.steps[at];
    if (slopes[at] == 0) continue;
    if (step.op == Op::weight) totals[static_cast<size_t>(values_[step.a])] += slopes[at];
    if (step.op == Op::select) slopes[values_[step.a] != 0 ? step.b : step.c] += slopes[at];
    if (step.op != Op::add && step.op != Op::multiply) continue;
    slopes[step.a] += slopes[at] * (step.op == Op::add ? 1 : values_[step.b]);
    slopes[step.b] += slopes[at] * (step.op == Op::add ? 1 : values_[step.a]);
  }
}

}  // namespace rsmap
