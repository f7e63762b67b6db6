#pragma once

#include "unroll/bound_row.hpp"
#include "unroll/programs/assembler.hpp"

namespace rsmap {

/// Compiles formulas of one row into an assembler. What reads neither a REAL variable nor an aggregate is evaluated
/// now, for each of its labels, so it may be any SQL.
class Compiler {
 public:
  /// `aggregates` has a symbol for each of the branch's aggregates, if `slots` has any.
  Compiler(Assembler& assembler, const BoundRow& row, const std::vector<Slot>& slots,
           std::span<const Symbol> aggregates = {})
      : out_(assembler), row_(row), slots_(slots), aggregates_(aggregates) {}

  Symbol number(const Formula& formula);
  /// 1 or 0.
  Symbol condition(const Formula& formula);
  Symbol all_hold(const std::vector<Formula>& gates);
  /// The branch's whole score.
  Symbol score(TemplateUnrolling& unrolling, const Branch& branch);

 private:
  [[nodiscard]] bool is_symbolic(const Formula& formula) const;
  /// Calls visit(leaves, labels) for each combination of the variables' labels.
  template <class Visit>
  void for_each_labelling(std::span<const int> variables, const Visit& visit) const;
  Symbol tabulated(const Formula& formula, bool as_condition);
  Symbol operation(const Formula& formula);
  Symbol comparison(const Formula& formula);
  Symbol logic(const Formula& formula);
  Symbol quotient(const Symbol& dividend, const Symbol& divisor);
  template <class Compile>
  Symbol choice(const Formula& formula, const Compile& compile_value);
  Symbol weighted_features(TemplateUnrolling& unrolling, const Item& item, size_t index, const Formula& value,
                           const Symbol& weight_row);
  [[noreturn]] void refuse(std::string_view what) const;

  Assembler& out_;
  const BoundRow& row_;
  const std::vector<Slot>& slots_;
  std::span<const Symbol> aggregates_;
  std::map<int, Symbol> inputs_;
};

/// Adds the assembled clique to the network's REAL part, and returns the program's number.
int add_assembled_clique(TemplateUnrolling& unrolling, const Assembler& assembler);

}  // namespace rsmap
