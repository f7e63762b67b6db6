#include "backends/continuous/tape/expressions.hpp"

#include <algorithm>

namespace rsmap::continuous {

using Op = Step::Op;

std::string_view function_name(const Step& step) {
  if (step.op != Op::math1 && step.op != Op::math2) return {};
  const std::string_view name = math_functions()[step.index].name;
  return name == "power" ? "pow" : name;
}

std::optional<int> Expressions::folded(const Step& step) {
  std::array<double, 3> values{};
  for (size_t i = 0; i < values.size() && step.inputs[i] != Step::none; ++i) {
    if (!is_constant(step.inputs[i])) return std::nullopt;
    values[i] = steps_[step.inputs[i]].value;
  }
  double result = 0;
  with_arithmetic(step, [&](const auto& apply) { result = apply(values[0], values[1], values[2]); });
  return constant(result);
}

std::optional<int> Expressions::simplified(const Step& step) {
  const auto [a, b, c] = step.inputs;
  if (step.op == Op::select && is_constant(a)) return equals(a, 0) ? c : b;
  if (step.op == Op::times) {
    if (equals(a, 0) || equals(b, 0)) return constant(0);
    if (is_constant(a) || is_constant(b)) return add(Op::multiply, a, b);
  }
  const bool is_power = function_name(step) == "pow";
  if (is_power && equals(b, 2)) return add(Op::multiply, a, a);
  if ((step.op == Op::add || step.op == Op::subtract) && equals(b, 0)) return a;
  if ((step.op == Op::multiply || step.op == Op::divide || is_power) && equals(b, 1)) return a;
  if ((step.op == Op::add && equals(a, 0)) || (step.op == Op::multiply && equals(a, 1))) return b;
  return std::nullopt;
}

int Expressions::add(Step step) {
  if (step.is_arithmetic()) {
    if (const std::optional<int> id = folded(step)) return *id;
    if (const std::optional<int> id = simplified(step)) return *id;
    const bool commutes = step.op == Op::add || step.op == Op::multiply || step.op == Op::times;
    if (commutes && step.inputs[0] > step.inputs[1]) std::swap(step.inputs[0], step.inputs[1]);
  }
  static_assert(sizeof(Step) == 6 * sizeof(int) + sizeof(double), "steps are compared as bytes, so need no padding");
  const auto [entry, fresh] = ids_.emplace(bytes_of(std::span<const Step>(&step, 1)), steps_.size());
  if (fresh) steps_.push_back(step);
  return entry->second;
}

int Expressions::call(std::string_view function, int a, int b) {
  const bool is_unary = b == Step::none;
  return add({is_unary ? Op::math1 : Op::math2, {a, b, Step::none}, find_math_function(function, is_unary ? 1 : 2)});
}

Tape Expressions::tape(std::span<const int> outputs) const {
  const int count = static_cast<int>(steps_.size());
  std::vector<int> last_reader(count, Step::none);
  for (const int output : outputs) last_reader[output] = count;
  for (int id = count; id-- > 0;) {
    if (last_reader[id] == Step::none) continue;
    for (const int input : steps_[id].inputs) {
      if (input != Step::none) last_reader[input] = std::max(last_reader[input], id);
    }
  }
  // Registers are reused, which keeps a batch of cliques within the processor's cache.
  Tape tape;
  std::vector<int> register_of(count);
  std::vector<int> spare;
  for (int id = 0; id < count; ++id) {
    if (last_reader[id] == Step::none) continue;
    if (spare.empty()) spare.push_back(tape.register_count++);
    tape.targets.push_back(register_of[id] = spare.back());
    spare.pop_back();
    Step& step = tape.steps.emplace_back(steps_[id]);
    tape.weight_count += step.op == Op::weight ? 1 : 0;
    for (int& input : step.inputs) {
      if (input == Step::none) continue;
      if (last_reader[input] == id) {
        spare.push_back(register_of[input]);
        last_reader[input] = Step::none;
      }
      input = register_of[input];
    }
  }
  for (const int output : outputs) tape.outputs.push_back(register_of[output]);
  return tape;
}

}  // namespace rsmap::continuous
