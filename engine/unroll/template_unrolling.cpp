#include "unroll/template_unrolling.hpp"

#include "sql/quote.hpp"
#include "support/log_math.hpp"

namespace rsmap {

std::string TemplateUnrolling::describe_row(const Branch& branch, const Datum* row,
                                            std::span<const int> variables) const {
  constexpr size_t most_values = 6;
  constexpr size_t longest_value = 80;
  Names values;
  for (size_t column = 0; column < branch.columns.size() && values.size() < most_values; ++column) {
    const std::string value = branch.columns[column] + " = " + literal(row[column].value());
    if (!branch.columns[column].empty() && value.size() <= longest_value) values.push_back(value);
  }
  const std::string rows = variables.empty() ? "a row" : cells.describe(variables);
  return values.empty() ? rows : rows + ", where " + join(values);
}

void TemplateUnrolling::refuse(const Item& item, std::string_view problem, const std::string& row) const {
  throw Error(point_at(plan.script(), item.text, fmt::format("{} {} for {}", item.name, problem, row)));
}

void TemplateUnrolling::add_real_clique(int program, std::span<const int> reals, std::span<const int> discretes,
                                        std::span<const double> parameters) {
  RealNetwork& real = network.real;
  real.template_of.push_back(static_cast<int>(network.templates.size() - 1));
  real.program_of.push_back(program);
  real.reals.add(reals);
  real.discretes.add(discretes);
  real.parameters.add(parameters);
}

void TemplateUnrolling::refuse_if_impossible(std::uint32_t potential, const Branch& branch, const Datum* row) const {
  if (cliques.learned() || cliques.scores[cliques.potentials[potential].first] != impossible) return;
  throw ContradictionError(plan.name, describe_row(branch, row, {}));
}

}  // namespace rsmap
