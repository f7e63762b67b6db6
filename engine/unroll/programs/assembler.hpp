#pragma once

#include <array>
#include <map>
#include <optional>

#include "network/real_network.hpp"

namespace rsmap {

/// A step of a program under construction, with what is known about its value.
struct Symbol {
  /// Whether SQLite would hold it as an integer, which decides how it divides.
  enum class Whole { no, yes, sometimes };

  int step = -1;
  Whole whole = Whole::no;
  bool nullable = false;
  /// Set if the value is the same for every clique that can share the program.
  std::optional<double> constant;
};

/// Builds one clique's program, each distinct step once, with SQL's rules for NULL.
class Assembler {
 public:
  using Op = Instruction::Op;

  Symbol constant(double value, Symbol::Whole whole = Symbol::Whole::no);
  /// A value of this clique's own. If it is a column of the row, say which, so that the program can serve other rows.
  Symbol parameter(double value, Symbol::Whole whole, int column = -1);
  Symbol real(int variable);
  /// One value for each combination of the variables' labels.
  Symbol table(std::span<const int> variables, std::span<const double> values, Symbol::Whole whole);
  /// Any operation on steps, whose result is NULL where an operand is.
  Symbol apply(Op op, const Symbol& a, const Symbol& b = {}, int function = 0);
  Symbol select(const Symbol& condition, const Symbol& then, const Symbol& otherwise);
  /// 1 or 0, never NULL.
  Symbol is_present(const Symbol& value);
  /// Not 0 exactly where WHERE would let the row through.
  Symbol truth(const Symbol& value);
  /// NULL where `operand` is, and otherwise `value`.
  Symbol null_with(const Symbol& operand, const Symbol& value);
  /// Makes `score` the last step.
  void conclude(const Symbol& score);

  Program program;
  std::vector<int> reals;
  std::vector<int> discretes;
  std::vector<double> parameters;
  /// For each parameter: the column that it came from, or -1.
  std::vector<int> columns;
  /// Whether every parameter is a constant or a column.
  bool serves_other_rows = true;

 private:
  int emit(Op op, int a, int b = 0, int c = 0);
  Symbol add_parameter(double value, Symbol::Whole whole, int column);

  std::map<std::array<int, 4>, int> steps_;
  std::map<std::uint64_t, int> constants_;
  std::map<int, int> real_positions_;
  std::map<int, int> discrete_positions_;
};

}  // namespace rsmap
