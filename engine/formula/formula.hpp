#pragma once

#include <memory>
#include <span>

#include "sql/datum.hpp"
#include "sql/table.hpp"

namespace rsmap {

/// The part of a SQL expression that depends on variables, in a form that is cheap to evaluate for every label.
struct Formula {
  // clang-format off
  enum class Op : unsigned char {
    // Leaves. A key is an input that is compared with a bare variable; an atom stands for a formula tabulated earlier.
    constant, input, key, variable, atom,
    add, subtract, multiply, divide, absolute, minimum, maximum, math1, math2,
    equal, not_equal, less, less_equal, greater, greater_equal, is, is_not,
    member,  // (value, packed set)
    conjunction, disjunction, negation,
    choice,  // (condition, value, ..., otherwise)
    coalesce,
    sql,
  };
  // clang-format on

  Op op = Op::constant;
  /// Which input, variable or atom; which of the math functions, or -1 for SQL that is none of them.
  int index = 0;
  std::vector<Formula> arguments;
  /// The same operation on ?1, ?2 and so on. SQLite runs it for any values that the evaluator has no short cut for.
  std::string sql;
  /// For comparisons: what both sides are converted to, and how text is ordered.
  Comparing comparing;
  Datum constant;
  std::shared_ptr<const Value> constant_storage;

  static Formula of(Value value);
  [[nodiscard]] bool contains(Op wanted) const;
};

/// A function of reals that SQLite takes straight from the C library, as the evaluator then can.
struct MathFunction {
  std::string_view name;
  double (*unary)(double);
  double (*binary)(double, double);
  /// False if SQLite's version may give an integer or round otherwise; this one then serves REAL variables only.
  bool same_as_sqlite = true;
};

std::span<const MathFunction> math_functions();
/// Its position there, or -1.
int find_math_function(std::string_view name, size_t argument_count);

/// How SQLite compares two operands.
Comparing comparison_of(const Comparing& left, const Comparing& right);

}  // namespace rsmap
