#include "formula/evaluator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sql/quote.hpp"

namespace rsmap {
namespace {

using Op = Formula::Op;
using Type = Datum::Type;

/// Empty on overflow, where SQLite goes over to reals.
std::optional<Datum> integer_arithmetic(Op op, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (op == Op::divide) {
    if (right == 0) return Datum{};
    if (right != -1) return Datum::of(left / right);
  }
  const bool overflow = op == Op::add        ? __builtin_add_overflow(left, right, &result)
                        : op == Op::subtract ? __builtin_sub_overflow(left, right, &result)
                                             : __builtin_mul_overflow(left, right, &result);
  return overflow ? std::nullopt : std::optional(Datum::of(result));
}

}  // namespace

Datum Evaluator::operate(const Formula& formula, const Leaves& leaves) {
  const std::vector<Formula>& arguments = formula.arguments;
  const auto argument = [&](size_t i) { return evaluate(arguments[i], leaves); };
  if (formula.op <= Op::divide) return arithmetic(formula, argument(0), argument(1));
  if (formula.op >= Op::equal && formula.op <= Op::is_not) return comparison(formula, argument(0), argument(1));
  switch (formula.op) {
    case Op::member:
      return member(argument(0), argument(1), formula.comparing);
    case Op::conjunction:
    case Op::disjunction:
    case Op::negation:
      return logic(formula, leaves);
    case Op::choice:
      for (size_t i = 0; i + 1 < arguments.size(); i += 2) {
        if (is_true(argument(i))) return argument(i + 1);
      }
      return argument(arguments.size() - 1);
    case Op::coalesce:
      for (size_t i = 0; i < arguments.size(); ++i) {
        if (const Datum value = argument(i); !value.is_null()) return value;
      }
      return {};
    default:
      return function(formula, leaves);
  }
}

Datum Evaluator::arithmetic(const Formula& formula, const Datum& left, const Datum& right) {
  if (!left.is_number() || !right.is_number()) {
    return left.is_null() || right.is_null() ? Datum{} : ask_sqlite(formula.sql, std::array{left, right});
  }
  if (left.type == Type::integer && right.type == Type::integer) {
    if (const std::optional<Datum> exact = integer_arithmetic(formula.op, left.integer, right.integer)) return *exact;
  }
  const double x = left.number();
  const double y = right.number();
  if (formula.op == Op::divide) return y == 0 ? Datum{} : Datum::of(x / y);
  return Datum::of(formula.op == Op::add ? x + y : formula.op == Op::subtract ? x - y : x * y);
}

Datum Evaluator::comparison(const Formula& formula, const Datum& left, const Datum& right) {
  if (left.is_null() || right.is_null()) {
    const bool both = left.is_null() && right.is_null();
    return formula.op == Op::is ? Datum::of(both) : formula.op == Op::is_not ? Datum::of(!both) : Datum{};
  }
  const int sign = compare(left, right, formula.comparing);
  switch (formula.op) {
    case Op::less:
      return Datum::of(sign < 0);
    case Op::less_equal:
      return Datum::of(sign <= 0);
    case Op::greater:
      return Datum::of(sign > 0);
    case Op::greater_equal:
      return Datum::of(sign >= 0);
    default:
      return Datum::of((sign == 0) == (formula.op == Op::equal || formula.op == Op::is));
  }
}

Datum Evaluator::member(const Datum& value, const Datum& set, const Comparing& comparing) {
  bool unknown = false;
  for (const Datum& element : unpack(set.bytes())) {
    if (value.is_null() || element.is_null()) {
      unknown = true;
    } else if (compare(value, element, comparing) == 0) {
      return Datum::of(true);
    }
  }
  return unknown ? Datum{} : Datum::of(false);
}

Datum Evaluator::logic(const Formula& formula, const Leaves& leaves) {
  const bool decisive = formula.op == Op::disjunction;
  bool unknown = false;
  for (const Formula& argument : formula.arguments) {
    const Datum value = evaluate(argument, leaves);
    if (value.is_null()) {
      unknown = true;
    } else if (formula.op == Op::negation) {
      return Datum::of(!is_true(value));
    } else if (is_true(value) == decisive) {
      return Datum::of(decisive);
    }
  }
  return unknown ? Datum{} : Datum::of(!decisive);
}

Datum Evaluator::function(const Formula& formula, const Leaves& leaves) {
  std::array<Datum, 2> few;
  std::vector<Datum> many(formula.arguments.size() > few.size() ? formula.arguments.size() : 0);
  const std::span<Datum> values(many.empty() ? few.data() : many.data(), formula.arguments.size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = evaluate(formula.arguments[i], leaves);
  if (!std::all_of(values.begin(), values.end(), [](const Datum& value) { return value.is_number(); })) {
    return ask_sqlite(formula.sql, values);
  }
  switch (formula.op) {
    case Op::absolute:
      if (values[0].type == Type::real) return Datum::of(std::abs(values[0].real));
      return values[0].integer > INT64_MIN ? Datum::of(std::abs(values[0].integer)) : ask_sqlite(formula.sql, values);
    case Op::minimum:
    case Op::maximum: {
      // Among equals such as 1 and 1.0, SQLite's min takes the last and its max the first.
      Datum best = values[0];
      for (const Datum& value : values.subspan(1)) {
        if ((order(best, value) >= 0) == (formula.op == Op::minimum)) best = value;
      }
      return best;
    }
    case Op::math1:
      return Datum::of(math_functions()[formula.index].unary(values[0].number()));
    case Op::math2:
      return Datum::of(math_functions()[formula.index].binary(values[0].number(), values[1].number()));
    default:
      return ask_sqlite(formula.sql, values);
  }
}

bool Evaluator::is_true_text(const Datum& value) {
  return !value.is_null() && ask_sqlite("?1 IS TRUE", {&value, 1}).integer != 0;
}

Datum Evaluator::converted(const Datum& value, Affinity affinity) {
  if (affinity == Affinity::text && value.is_number()) return ask_sqlite("CAST(?1 AS TEXT)", {&value, 1});
  if (affinity < Affinity::numeric || value.type != Type::text) return value;
  // The comparison applies numeric affinity to the right side, so it holds only for text that spells a number.
  return ask_sqlite("iif(CAST(?1 AS NUMERIC) = ?1, CAST(?1 AS NUMERIC), ?1)", {&value, 1});
}

Datum Evaluator::stored(const Datum& value, Affinity affinity) {
  const Datum result = converted(value, affinity);
  if (affinity < Affinity::numeric || !result.is_number()) return result;
  if (affinity == Affinity::real) return Datum::of(result.number());
  const bool whole =
      result.type == Type::real && std::abs(result.real) < 0x1p63 && result.real == std::floor(result.real);
  return whole ? Datum::of(static_cast<std::int64_t>(result.real)) : result;
}

int Evaluator::compare(Datum left, Datum right, const Comparing& comparing) {
  left = converted(left, comparing.affinity);
  right = converted(right, comparing.affinity);
  if (comparing.collation.empty() || left.type != Type::text || right.type != Type::text) return order(left, right);
  const std::string collate = " COLLATE " + quote_name(comparing.collation);
  return static_cast<int>(
      ask_sqlite("(?1 > ?2" + collate + ") - (?1 < ?2" + collate + ")", std::array{left, right}).integer);
}

Datum Evaluator::keep(const Datum& value) {
  return value.has_bytes() ? Datum::of(value.type, *kept_bytes_.emplace(value.bytes()).first) : value;
}

Datum Evaluator::ask_sqlite(const std::string& expression, std::span<const Datum> parameters) {
  Query& query = queries_[expression];
  if (!query.handle()) query = connection_.prepare("SELECT " + expression);
  for (size_t i = 0; i < parameters.size(); ++i) bind(query, static_cast<int>(i + 1), parameters[i]);
  query.step();
  const Datum result = keep(Datum::of(query.raw(0)));
  sqlite3_reset(query.handle());
  return result;
}

}  // namespace rsmap
