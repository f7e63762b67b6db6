#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <functional>

#include "backends/continuous/solve_with_reals.hpp"
#include "formula/formula.hpp"
#include "support/text.hpp"

namespace rsmap::test {

/// Writes one clique's program from C++ arithmetic.
struct CliqueText {
  using Op = Instruction::Op;

  struct Term {
    CliqueText* text;
    int step;

    [[nodiscard]] Term with(Op op, Term other) const { return text->add({op, step, other.step}); }
    [[nodiscard]] Term call(std::string_view name, std::optional<Term> other = {}) const {
      int index = 0;
      while (math_functions()[index].name != name) ++index;
      return text->add({other ? Op::math2 : Op::math1, step, other ? other->step : 0, index});
    }
    [[nodiscard]] Term squared() const { return call("pow", text->number(2)); }
    [[nodiscard]] Term absolute() const { return text->add({Op::absolute, step}); }
    [[nodiscard]] Term choose(Term yes, Term no) const { return text->add({Op::select, step, yes.step, no.step}); }
    /// The logarithm of a bell of height 1.
    [[nodiscard]] Term near(double centre, double sd) const { return ((*this - centre) * (1 / sd)).squared() * -0.5; }
    Term operator+(Term other) const { return with(Op::add, other); }
    Term operator-(Term other) const { return with(Op::subtract, other); }
    Term operator*(Term other) const { return with(Op::multiply, other); }
    Term operator/(Term other) const { return with(Op::divide, other); }
    Term operator+(double other) const { return *this + text->number(other); }
    Term operator-(double other) const { return *this - text->number(other); }
    Term operator*(double other) const { return *this * text->number(other); }
  };

  Term add(Instruction step) {
    program.steps.push_back(step);
    return {this, static_cast<int>(program.steps.size()) - 1};
  }
  Term number(double value) {
    parameters.push_back(value);
    return add({Op::parameter, static_cast<int>(parameters.size()) - 1});
  }
  Term real(int variable) {
    reals.push_back(variable);
    return add({Op::real, static_cast<int>(reals.size()) - 1});
  }
  Term weight(int index) { return add({Op::weight, number(index).step}); }
  Term by_label(int variable, const std::vector<double>& values) {
    program.selections.push(static_cast<int>(discretes.size()));
    program.selections.close();
    discretes.push_back(variable);
    parameters.insert(parameters.end(), values.begin(), values.end());
    return add(
        {Op::table, static_cast<int>(parameters.size() - values.size()), static_cast<int>(discretes.size()) - 1});
  }

  Program program;
  std::vector<double> parameters;
  std::vector<int> reals;
  std::vector<int> discretes;
};

using Term = CliqueText::Term;

/// A network of unknown reals and unknown BOOLEANs.
struct SampleModel {
  struct Result {
    Solution solution;
    RealSolution reals;

    [[nodiscard]] double log_z() const { return solution.outcome.log_z.value(); }
    [[nodiscard]] double chance(int variable) const {
      return solution.probabilities[solution.first_label[variable] + 1];
    }
  };

  SampleModel(int real_count, int switch_count = 0)
      : evidence(switch_count, unknown), real_evidence(real_count, std::nan("")) {
    network.cardinality.assign(switch_count, 2);
    network.real.start = real_evidence;
    for (const std::string& backend : backends())
      network.templates.push_back({.name = "by_" + backend, .backend = {backend}});
  }

  static Names backends() { return {"", "gaussian", "particles"}; }

  void add(const std::function<Term(CliqueText&)>& write, std::string_view backend = "") {
    CliqueText text;
    write(text);
    RealNetwork& real = network.real;
    const auto is_same = [&](const Program& other) {
      return bytes_of(other) == bytes_of(text.program) && other.selections.size() == text.program.selections.size();
    };
    const auto found = std::find_if(real.programs.begin(), real.programs.end(), is_same);
    real.program_of.push_back(static_cast<int>(found - real.programs.begin()));
    if (found == real.programs.end()) real.programs.push_back(text.program);
    real.template_of.push_back(find_name(backends(), backend));
    real.reals.add(text.reals);
    real.discretes.add(text.discretes);
    real.parameters.add(text.parameters);
  }

  [[nodiscard]] Result solve(const Question& question = {}) const {
    Result result;
    result.solution = solve_with_reals(network, weights, evidence, real_evidence, question, options, result.reals);
    return result;
  }

  Network network;
  Evidence evidence;
  RealEvidence real_evidence;
  std::vector<double> weights;
  SolveOptions options;

 private:
  static std::string_view bytes_of(const Program& program) {
    return {reinterpret_cast<const char*>(program.steps.data()), program.steps.size() * sizeof(Instruction)};
  }
};

/// Equal to within an absolute tolerance.
inline doctest::Approx within(double value, double tolerance) {
  constexpr double scale = 1e12;
  return doctest::Approx(value).scale(scale).epsilon(tolerance / scale);
}

}  // namespace rsmap::test
