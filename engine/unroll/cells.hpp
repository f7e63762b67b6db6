#pragma once

#include <cmath>
#include <deque>

#include "formula/evaluator.hpp"
#include "network/network.hpp"
#include "plan/plan.hpp"
#include "unroll/row_index.hpp"

namespace rsmap {

/// The labels that a cell can take.
struct LabelSet {
  /// As the domain or the SELECT of candidates gives them.
  std::vector<Value> labels;
  /// As the variable's column would store them.
  std::vector<Datum> stored;
  TextMap<int> position_of_packed;
};

/// The cells of one variable column. They are the network's variables, or its REAL ones, from `first` on, in key order.
struct CellColumn {
  const VariablePlan* plan;
  int first;
  RowIndex rows;
  /// What the hidden cells hold, by variable.
  std::map<int, Value> hidden;

  /// The variable whose key stands in those columns of the row, or -1 for an unmatched outer row.
  [[nodiscard]] int find(const Datum* row, std::span<const int> key) const {
    if (row[key[0]].is_null()) return -1;
    const int found = rows.find(row, key);
    if (found == RowIndex::not_found) fail("a scope must give the same rows of {} each time", plan->table.name);
    return first + found;
  }
  /// "node (id = 3)"
  [[nodiscard]] std::string describe(int variable) const;
};

/// The link between a network's variables and the database's cells.
class Cells {
 public:
  /// Reads every cell in scope, and fills the temporary tables of candidates. The arguments must outlive it.
  Cells(const Connection& connection, const ModelPlan& model, Evaluator& evaluator);

  [[nodiscard]] const std::vector<CellColumn>& columns() const { return columns_; }
  /// By position in the catalog.
  [[nodiscard]] const CellColumn& column(int catalog_index) const;
  [[nodiscard]] int label_set_id(int variable) const { return label_set_of_[variable]; }
  [[nodiscard]] const LabelSet& labels(int variable) const { return label_sets_[label_set_of_[variable]]; }
  [[nodiscard]] std::vector<int> cardinalities() const;
  /// The known cells, less those that are hidden.
  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  [[nodiscard]] const RealEvidence& real_evidence() const { return real_evidence_; }
  [[nodiscard]] const std::vector<double>& real_start() const { return real_start_; }
  [[nodiscard]] bool is_unknown(const CellColumn& column, int variable) const {
    return column.plan->is_real() ? std::isnan(real_evidence_[variable]) : evidence_[variable] == unknown;
  }
  [[nodiscard]] int unknown_count(const CellColumn& column) const;
  [[nodiscard]] const CellColumn& column_of(int variable, bool real = false) const;
  [[nodiscard]] std::string describe(int variable) const { return column_of(variable).describe(variable); }
  [[nodiscard]] std::string describe(std::span<const int> variables) const;

 private:
  void read(const Connection& connection, CellColumn& column);
  void add_real(const CellColumn& column, const Datum& cell, const Datum& start, bool hidden);
  int add_label_set(std::vector<Value> labels, const VariablePlan& plan);
  int add_candidates(std::string_view packed, const VariablePlan& plan, int variable);
  int known_label(const Datum& cell, const VariablePlan& plan, int variable);
  void list_candidates(const Connection& connection, const CellColumn& column) const;

  Evaluator& evaluator_;
  std::vector<CellColumn> columns_;
  std::deque<LabelSet> label_sets_;
  std::vector<int> label_set_of_;
  Evidence evidence_;
  RealEvidence real_evidence_;
  std::vector<double> real_start_;
};

}  // namespace rsmap
