#include "unroll/programs/compiler.hpp"

#include <algorithm>

#include "support/log_math.hpp"
#include "support/odometer.hpp"

namespace rsmap {
namespace {

using Op = Formula::Op;
using Step = Instruction::Op;
using Whole = Symbol::Whole;

Whole wholeness(const Datum& value) { return value.type == Datum::Type::integer ? Whole::yes : Whole::no; }
double number_or_nan(const Datum& value) { return value.is_null() ? NAN : value.number(); }

}  // namespace

void Compiler::refuse(std::string_view what) const {
  fail(
      "template {} cannot {} on a REAL variable or on an aggregate too large to tabulate; there it takes arithmetic, "
      "comparisons, CASE, abs, min, max and the math functions",
      row_.unrolling->plan.name, what);
}

bool Compiler::is_symbolic(const Formula& formula) const {
  if (formula.op == Op::variable) return row_.slots[formula.index].real >= 0 || slots_[formula.index].aggregate >= 0;
  return std::any_of(formula.arguments.begin(), formula.arguments.end(),
                     [&](const Formula& part) { return is_symbolic(part); });
}

template <class Visit>
void Compiler::for_each_labelling(std::span<const int> variables, const Visit& visit) const {
  const std::vector<int> limits = cardinalities_of(row_.unrolling->network, variables);
  if (combination_count(limits) > max_table_size)
    fail("a row of template {} has more than {} combinations of labels", row_.unrolling->plan.name, max_table_size);
  std::vector<int> labels(variables.size());
  std::vector<Datum> values(slots_.size());
  do {
    row_.fill(variables, labels, values.data());
    visit(Leaves{row_.inputs, values.data()}, labels);
  } while (next_combination(labels, limits));
}

Symbol Compiler::tabulated(const Formula& formula, bool as_condition) {
  Evaluator& evaluator = row_.unrolling->evaluator;
  const std::vector<int> variables = row_.discretes(&formula);
  std::vector<double> values;
  std::optional<Whole> whole;
  for_each_labelling(variables, [&](const Leaves& leaves, std::span<const int> /*labels*/) {
    Datum value = evaluator.evaluate(formula, leaves);
    if (as_condition && !value.is_null()) value = Datum::of(evaluator.is_true(value));
    if (value.has_bytes()) refuse("use text");
    if (!value.is_null())
      whole = whole.value_or(wholeness(value)) == wholeness(value) ? wholeness(value) : Whole::sometimes;
    values.push_back(number_or_nan(value));
  });
  const bool settled = as_condition && formula.op != Op::input &&
                       std::count(values.begin(), values.end(), values[0]) == std::ssize(values);
  if (settled && formula.op != Op::constant) out_.serves_other_rows = false;
  if (settled || formula.op == Op::constant) return out_.constant(values[0], whole.value_or(Whole::no));
  if (as_condition || (formula.op != Op::input && formula.op != Op::key))
    return out_.table(variables, values, whole.value_or(Whole::no));
  const auto [entry, is_new] = inputs_.try_emplace(formula.index);
  if (is_new) entry->second = out_.parameter(values[0], whole.value_or(Whole::no), formula.index);
  return entry->second;
}

Symbol Compiler::number(const Formula& formula) {
  return is_symbolic(formula) ? operation(formula) : tabulated(formula, false);
}

Symbol Compiler::condition(const Formula& formula) {
  const bool is_boolean = formula.op >= Op::equal && formula.op <= Op::negation;
  if (!is_symbolic(formula)) return out_.truth(tabulated(formula, true));
  const Symbol value = out_.truth(operation(formula));
  return is_boolean ? value : out_.select(value, out_.constant(1, Whole::yes), out_.constant(0, Whole::yes));
}

Symbol Compiler::all_hold(const std::vector<Formula>& gates) {
  Symbol result = out_.constant(1, Whole::yes);
  for (const Formula& gate : gates) result = out_.select(result, condition(gate), out_.constant(0, Whole::yes));
  return result;
}

template <class Compile>
Symbol Compiler::choice(const Formula& formula, const Compile& compile_value) {
  std::vector<std::pair<Symbol, Symbol>> arms;
  size_t at = 0;
  for (; at + 1 < formula.arguments.size(); at += 2) {
    const Symbol holds = condition(formula.arguments[at]);
    if (holds.constant == 1) break;
    if (holds.constant != 0) arms.emplace_back(holds, compile_value(formula.arguments[at + 1]));
  }
  Symbol result = compile_value(formula.arguments[std::min(at + 1, formula.arguments.size() - 1)]);
  for (auto arm = arms.rbegin(); arm != arms.rend(); ++arm) result = out_.select(arm->first, arm->second, result);
  return result;
}

Symbol Compiler::quotient(const Symbol& dividend, const Symbol& divisor) {
  Symbol result = out_.apply(Step::divide, dividend, divisor);
  if (result.whole == Whole::sometimes) refuse("divide what is now an integer and now a real (multiply by 1.0)");
  if (result.whole == Whole::yes)
    result = {out_.apply(Step::math1, result, {}, find_math_function("trunc", 1)).step, Whole::yes, result.nullable};
  // Dividing by zero gives NULL; a REAL variable is never exactly zero, but a count can be.
  return divisor.whole == Whole::no || divisor.constant.value_or(0) != 0
             ? result
             : out_.select(divisor, result, out_.constant(NAN));
}

Symbol Compiler::comparison(const Formula& formula) {
  const Symbol left = number(formula.arguments[0]);
  const Symbol right = number(formula.arguments[1]);
  const Symbol zero = out_.constant(0, Whole::yes);
  const Symbol one = out_.constant(1, Whole::yes);
  const auto negated = [&](const Symbol& value) { return out_.null_with(value, out_.select(value, zero, one)); };
  if (formula.op == Op::less || formula.op == Op::less_equal)
    return out_.apply(formula.op == Op::less ? Step::less : Step::less_equal, left, right);
  if (formula.op == Op::greater || formula.op == Op::greater_equal)
    return out_.apply(formula.op == Op::greater ? Step::less : Step::less_equal, right, left);
  if (formula.op == Op::equal) return out_.apply(Step::equal, left, right);
  if (formula.op == Op::not_equal) return negated(out_.apply(Step::equal, left, right));
  const Symbol right_present = out_.is_present(right);
  const Symbol equal = right_present.constant == 0 ? zero : out_.truth(out_.apply(Step::equal, left, right));
  const Symbol same = out_.select(out_.is_present(left), equal, negated(right_present));
  return formula.op == Op::is ? same : negated(same);
}

Symbol Compiler::logic(const Formula& formula) {
  const Symbol zero = out_.constant(0, Whole::yes);
  const Symbol one = out_.constant(1, Whole::yes);
  Symbol result = formula.op == Op::disjunction ? zero : one;
  std::vector<Symbol> operands;
  for (const Formula& part : formula.arguments) {
    operands.push_back(is_symbolic(part) ? operation(part) : tabulated(part, true));
    result = out_.null_with(operands.back(), result);
  }
  // One decisive operand outweighs any NULL.
  for (const Symbol& operand : operands) {
    if (formula.op == Op::conjunction) result = out_.select(operand, result, zero);
    if (formula.op != Op::conjunction)
      result = out_.select(out_.truth(operand), formula.op == Op::disjunction ? one : zero, result);
  }
  return result;
}

Symbol Compiler::operation(const Formula& formula) {
  const std::vector<Formula>& parts = formula.arguments;
  const auto fold = [&](Step step) {
    Symbol result = number(parts[0]);
    for (size_t i = 1; i < parts.size(); ++i) result = out_.apply(step, result, number(parts[i]));
    return result;
  };
  if (formula.op >= Op::equal && formula.op <= Op::is_not) return comparison(formula);
  if (formula.op >= Op::conjunction && formula.op <= Op::negation) return logic(formula);
  switch (formula.op) {
    case Op::variable:
      return slots_[formula.index].aggregate >= 0 ? aggregates_[slots_[formula.index].aggregate]
                                                  : out_.real(row_.slots[formula.index].real);
    case Op::add:
      return fold(Step::add);
    case Op::subtract:
      return fold(Step::subtract);
    case Op::multiply:
      return fold(Step::multiply);
    case Op::minimum:
      return fold(Step::minimum);
    case Op::maximum:
      return fold(Step::maximum);
    case Op::absolute:
      return out_.apply(Step::absolute, number(parts[0]));
    case Op::divide: {
      const Symbol dividend = number(parts[0]);
      return quotient(dividend, number(parts[1]));
    }
    case Op::choice:
      return choice(formula, [&](const Formula& value) { return number(value); });
    case Op::coalesce: {
      Symbol result = number(parts.back());
      for (size_t i = parts.size() - 1; i-- > 0;) {
        const Symbol value = number(parts[i]);
        result = out_.select(out_.is_present(value), {value.step, value.whole, false, value.constant}, result);
      }
      return result;
    }
    default:
      if (formula.op == Op::member || formula.index < 0)
        refuse(formula.op == Op::member ? "use IN" : "work out " + formula.sql);
      const Symbol first = number(parts[0]);
      if (parts.size() == 2) return out_.apply(Step::math2, first, number(parts[1]), formula.index);
      Symbol result = out_.apply(Step::math1, first, {}, formula.index);
      const std::string_view name = math_functions()[formula.index].name;
      if (formula.op == Op::sql && name != "round" && name != "log10")
        result.whole = same_name(formula.sql.substr(0, 4), "CAST") ? Whole::yes : first.whole;
      return result;
  }
}

Symbol Compiler::weighted_features(TemplateUnrolling& unrolling, const Item& item, size_t index, const Formula& value,
                                   const Symbol& weight_row) {
  if (value.op == Op::choice && is_symbolic(value)) {
    return choice(value,
                  [&](const Formula& arm) { return weighted_features(unrolling, item, index, arm, weight_row); });
  }
  if (item.name_from_data && is_symbolic(*item.name_from_data)) refuse("name a feature after anything that depends");
  const bool symbolic = is_symbolic(value);
  // A symbolic value is encoded as the number 1, to find its feature, and multiplied in afterwards.
  const auto encode = [&](const Formula& encoded) {
    const Formula both{Op::coalesce, 0, {encoded, item.name_from_data.value_or(Formula{})}};
    const std::vector<int> variables = row_.discretes(&both);
    std::vector<std::vector<FeatureValue>> lists;
    size_t longest = 0;
    for_each_labelling(variables, [&](const Leaves& leaves, std::span<const int> /*labels*/) {
      const Datum name = unrolling.evaluator.evaluate(both.arguments[1], leaves);
      const char* problem =
          unrolling.potentials.encoder()->encode(index, item.name_from_data ? &name : nullptr,
                                                 unrolling.evaluator.evaluate(encoded, leaves), lists.emplace_back());
      if (problem) unrolling.refuse(item, problem, "one of its rows");
      longest = std::max(longest, lists.back().size());
    });
    Symbol total = out_.constant(0, Whole::yes);
    for (size_t place = 0; place < longest; ++place) {
      std::vector<double> firsts;
      std::vector<double> values;
      for (const std::vector<FeatureValue>& list : lists) {
        firsts.push_back(place < list.size() ? static_cast<double>(list[place].feature * unrolling.cliques.weight_rows)
                                             : 0);
        values.push_back(place < list.size() ? list[place].value : 0);
      }
      const Symbol weight =
          out_.apply(Step::weight, out_.apply(Step::add, out_.table(variables, firsts, Whole::yes), weight_row));
      total =
          out_.apply(Step::add, total, out_.apply(Step::multiply, weight, out_.table(variables, values, Whole::no)));
    }
    return total;
  };
  if (!symbolic) return encode(value);
  const Symbol factor = operation(value);
  const Symbol present = out_.apply(Step::multiply, encode(Formula::of(1.0)), factor);
  return factor.nullable ? out_.select(out_.is_present(factor), present, encode(Formula{})) : present;
}

Symbol Compiler::score(TemplateUnrolling& unrolling, const Branch& branch) {
  const TemplatePlan& plan = unrolling.plan;
  const Symbol zero = out_.constant(0, Whole::yes);
  const Symbol exists = all_hold(branch.gates);
  if (exists.constant == 0) return zero;
  Symbol total = zero;
  if (plan.scoring == TemplatePlan::Scoring::hard) {
    total = out_.select(condition(branch.items[0].value), zero, out_.constant(impossible));
  } else if (plan.scoring == TemplatePlan::Scoring::weighted) {
    for (const Item& item : branch.items) total = out_.apply(Step::add, total, number(item.value));
    total = out_.apply(Step::multiply, out_.constant(plan.weight), total);
  } else {
    Formula labels{Op::coalesce};
    for (const int slot : branch.labels) labels.arguments.push_back({Op::variable, slot});
    const std::vector<int> variables = row_.discretes(&labels);
    std::vector<double> rows;
    for_each_labelling(variables, [&](const Leaves& /*leaves*/, std::span<const int> chosen) {
      rows.push_back(row_.weight_row(branch, variables, chosen));
    });
    if (rows[0] < 0) return out_.serves_other_rows = false, zero;
    const Symbol weight_row = out_.table(variables, rows, Whole::yes);
    total = out_.apply(Step::weight, weight_row);
    for (size_t index = 0; index < branch.items.size(); ++index) {
      total =
          out_.apply(Step::add, total,
                     weighted_features(unrolling, branch.items[index], index, branch.items[index].value, weight_row));
    }
  }
  return out_.select(exists, total, zero);
}

int add_assembled_clique(TemplateUnrolling& unrolling, const Assembler& assembler) {
  RealNetwork& real = unrolling.network.real;
  const Program& program = assembler.program;
  std::string content(bytes_of<Instruction>(program.steps));
  for (size_t list = 0; list < program.selections.size(); ++list)
    content += fmt::format("/{}:{}", program.selections[list].size(), bytes_of<int>(program.selections[list]));
  const auto [entry, is_new] = unrolling.program_ids.try_emplace(std::move(content), real.programs.size());
  if (is_new) real.programs.push_back(program);
  unrolling.add_real_clique(entry->second, assembler.reals, assembler.discretes, assembler.parameters);
  return entry->second;
}

}  // namespace rsmap
