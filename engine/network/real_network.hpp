#pragma once

#include "support/lists.hpp"

namespace rsmap {

/// One step of a Program. Unless the operation says otherwise, a, b and c are earlier steps.
struct Instruction {
  // clang-format off
  enum class Op : std::int32_t {
    /// The clique's parameters[a].
    parameter,
    /// The clique's reals[a].
    real,
    /// The clique's parameters[a + entry], where the entry is that of the labels of the program's selections[b], the
    /// last one changing fastest.
    table,
    /// The learned weight whose index, counted from the template's first_weight, is the value of step a.
    weight,
    add, subtract, multiply, divide, absolute, minimum, maximum,
    /// math_functions()[c], of a, or of a and b.
    math1, math2,
    /// 1 or 0.
    less, less_equal, equal,
    /// b if a is not 0, else c. The other is not used, even if it is NaN.
    select,
  };
  // clang-format on

  Op op;
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int32_t c = 0;
};

/// A clique's score as straight-line arithmetic. The last step is the score; NaN is SQL's NULL. Cliques of the same
/// shape share a program, and differ in their parameters.
struct Program {
  std::vector<Instruction> steps;
  /// Lists of positions in the clique's discrete variables.
  Lists<int> selections;
};

/// The REAL variables, numbered apart from the discrete ones, and every clique that has one.
struct RealNetwork {
  /// For each variable, where iteration begins: its START, or NaN if it has none.
  std::vector<double> start;
  std::vector<Program> programs;

  /// For each clique. `template_of` is a position in Network::templates, which has its name and USING clause.
  std::vector<int> template_of;
  std::vector<int> program_of;
  Lists<int> reals;
  Lists<int> discretes;
  Lists<double> parameters;

  [[nodiscard]] size_t size() const { return program_of.size(); }
};

/// For each REAL variable, its known value or NaN.
using RealEvidence = std::vector<double>;

}  // namespace rsmap
