#pragma once

#include <unordered_map>
#include <unordered_set>

#include "formula/formula.hpp"

namespace rsmap {

/// The values of a formula's leaves.
struct Leaves {
  const Datum* inputs = nullptr;
  const Datum* variables = nullptr;
  const Datum* atoms = nullptr;
};

/// Gives what SQLite would give. Numbers and plain text take short cuts; SQLite itself does the rest.
class Evaluator {
 public:
  explicit Evaluator(const Connection& connection) : connection_(connection) {}

  Datum evaluate(const Formula& formula, const Leaves& leaves) {
    switch (formula.op) {
      case Formula::Op::constant:
        return formula.constant;
      case Formula::Op::input:
      case Formula::Op::key:
        return leaves.inputs[formula.index];
      case Formula::Op::variable:
        return leaves.variables[formula.index];
      case Formula::Op::atom:
        return leaves.atoms[formula.index];
      default:
        return operate(formula, leaves);
    }
  }

  /// As WHERE sees it: NULL is not true.
  bool is_true(const Datum& value) { return value.is_number() ? value.number() != 0 : is_true_text(value); }
  /// Negative, zero or positive. Neither value may be NULL.
  int compare(Datum left, Datum right, const Comparing& comparing);
  /// The value as a column of that affinity stores it.
  Datum stored(const Datum& value, Affinity affinity);
  /// A copy whose bytes last as long as the evaluator.
  Datum keep(const Datum& value);

 private:
  Datum operate(const Formula& formula, const Leaves& leaves);
  Datum arithmetic(const Formula& formula, const Datum& left, const Datum& right);
  Datum comparison(const Formula& formula, const Datum& left, const Datum& right);
  Datum member(const Datum& value, const Datum& set, const Comparing& comparing);
  Datum logic(const Formula& formula, const Leaves& leaves);
  Datum function(const Formula& formula, const Leaves& leaves);
  bool is_true_text(const Datum& value);
  Datum converted(const Datum& value, Affinity affinity);
  Datum ask_sqlite(const std::string& expression, std::span<const Datum> parameters);

  const Connection& connection_;
  std::unordered_map<std::string, Query> queries_;
  std::unordered_set<std::string> kept_bytes_;
};

}  // namespace rsmap
