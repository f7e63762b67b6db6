#pragma once

#include "support/control.hpp"
#include "unroll/cells.hpp"
#include "unroll/label_rows.hpp"
#include "unroll/pattern_store.hpp"
#include "unroll/potential_builder.hpp"

namespace rsmap {

/// What every way of unrolling a branch works with, for one template.
struct TemplateUnrolling {
  const TemplatePlan& plan;
  const Cells& cells;
  Evaluator& evaluator;
  Network& network;
  /// The cells that keep their label in every world that the network will be asked about.
  const Evidence& fixed;
  double memory_bytes;
  const Control& control;

  Cliques& cliques = network.templates.back();
  PotentialBuilder potentials{plan, evaluator, cliques};
  PatternStore patterns{cliques.patterns};
  LabelRows label_rows{plan};
  TextMap<int> program_ids;

  /// Names a row of a branch's query by its variables' rows and its observed values.
  [[nodiscard]] std::string describe_row(const Branch& branch, const Datum* row, std::span<const int> variables) const;
  [[noreturn]] void refuse(const Item& item, std::string_view problem, const std::string& row) const;
  /// Adds a table's clique. One without variables that is impossible is refused here, while its row can be named.
  void add_clique(std::span<const int> variables, std::uint32_t potential, const Branch& branch, const Datum* row) {
    if (variables.empty()) refuse_if_impossible(potential, branch, row);
    cliques.variables.add(variables);
    cliques.potential_of.push_back(potential);
  }
  void add_real_clique(int program, std::span<const int> reals, std::span<const int> discretes,
                       std::span<const double> parameters);
  void refuse_if_impossible(std::uint32_t potential, const Branch& branch, const Datum* row) const;
};

/// Takes the rows of a branch's query and adds cliques to the network.
class RowSink {
 public:
  virtual ~RowSink() = default;
  /// The row's text lasts only until the next.
  virtual void add(const Datum* row) = 0;
  virtual void finish() {}
};

/// A table for each row.
std::unique_ptr<RowSink> make_table_sink(TemplateUnrolling& unrolling, const Branch& branch);
/// A program for each row, which has REAL variables.
std::unique_ptr<RowSink> make_real_sink(TemplateUnrolling& unrolling, const Branch& branch);
/// A clique for each group of rows.
std::unique_ptr<RowSink> make_group_sink(TemplateUnrolling& unrolling, const Branch& branch, const Members& members);

}  // namespace rsmap
