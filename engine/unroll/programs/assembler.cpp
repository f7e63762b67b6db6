#include "unroll/programs/assembler.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rsmap {
namespace {

using Whole = Symbol::Whole;

int position_in(std::vector<int>& list, std::map<int, int>& positions, int item) {
  const auto [entry, is_new] = positions.try_emplace(item, list.size());
  if (is_new) list.push_back(item);
  return entry->second;
}

}  // namespace

int Assembler::emit(Op op, int a, int b, int c) {
  const auto [entry, is_new] = steps_.try_emplace({static_cast<int>(op), a, b, c}, program.steps.size());
  if (is_new) program.steps.push_back({op, a, b, c});
  return entry->second;
}

Symbol Assembler::add_parameter(double value, Whole whole, int column) {
  parameters.push_back(value);
  columns.push_back(column);
  return {emit(Op::parameter, static_cast<int>(parameters.size() - 1)), whole, std::isnan(value)};
}

Symbol Assembler::constant(double value, Whole whole) {
  const auto [entry, is_new] = constants_.try_emplace(std::bit_cast<std::uint64_t>(value));
  if (is_new) entry->second = add_parameter(value, whole, -1).step;
  return {entry->second, whole, std::isnan(value), value};
}

Symbol Assembler::parameter(double value, Whole whole, int column) {
  serves_other_rows = serves_other_rows && column >= 0;
  return add_parameter(value, whole, column);
}

Symbol Assembler::real(int variable) { return {emit(Op::real, position_in(reals, real_positions_, variable))}; }

Symbol Assembler::table(std::span<const int> variables, std::span<const double> values, Whole whole) {
  if (variables.empty()) return parameter(values[0], whole);
  serves_other_rows = false;
  for (const int variable : variables) program.selections.push(position_in(discretes, discrete_positions_, variable));
  program.selections.close();
  const int step =
      emit(Op::table, static_cast<int>(parameters.size()), static_cast<int>(program.selections.size() - 1));
  parameters.insert(parameters.end(), values.begin(), values.end());
  columns.resize(parameters.size(), -1);
  return {step, whole, std::any_of(values.begin(), values.end(), [](double value) { return std::isnan(value); })};
}

Symbol Assembler::apply(Op op, const Symbol& a, const Symbol& b, int function) {
  const bool binary = b.step >= 0;
  if (op == Op::add && (a.constant == 0 || b.constant == 0) && (a.constant == 0 ? a : b).whole == Whole::yes)
    return a.constant == 0 ? b : a;
  Symbol result{emit(op, a.step, binary ? b.step : 0, function), a.whole, a.nullable || b.nullable};
  if (binary && a.whole != b.whole) {
    const bool picks_one = op == Op::minimum || op == Op::maximum;
    result.whole = !picks_one && (a.whole == Whole::no || b.whole == Whole::no) ? Whole::no : Whole::sometimes;
  }
  if (op == Op::math1 || op == Op::math2 || op == Op::weight) result.whole = Whole::no;
  const bool compares = op == Op::less || op == Op::less_equal || op == Op::equal;
  if (!compares && op != Op::minimum && op != Op::maximum) return result;
  // These do not pass NaN on by themselves.
  return null_with(a, null_with(b, {result.step, compares ? Whole::yes : result.whole}));
}

Symbol Assembler::select(const Symbol& condition, const Symbol& then, const Symbol& otherwise) {
  if (condition.constant) return *condition.constant != 0 ? then : otherwise;
  const auto is_null = [](const Symbol& value) { return value.constant && value.nullable; };
  const Whole whole = is_null(then)                                         ? otherwise.whole
                      : is_null(otherwise) || then.whole == otherwise.whole ? then.whole
                                                                            : Whole::sometimes;
  return {emit(Op::select, condition.step, then.step, otherwise.step), whole, then.nullable || otherwise.nullable};
}

Symbol Assembler::is_present(const Symbol& value) {
  if (!value.nullable || value.constant) return constant(value.nullable ? 0 : 1, Whole::yes);
  return {emit(Op::equal, value.step, value.step), Whole::yes};
}

Symbol Assembler::truth(const Symbol& value) {
  Symbol result = select(is_present(value), value, constant(0, Whole::yes));
  result.nullable = false;
  return result;
}

Symbol Assembler::null_with(const Symbol& operand, const Symbol& value) {
  return operand.nullable ? select(is_present(operand), value, constant(NAN)) : value;
}

void Assembler::conclude(const Symbol& score) {
  if (score.step + 1 != std::ssize(program.steps)) program.steps.push_back(program.steps[score.step]);
}

}  // namespace rsmap
