#pragma once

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

/// The cells of one variable column. They are the network's variables from `first` on, in key order.
struct CellColumn {
  const VariablePlan* plan;
  int first;
  RowIndex rows;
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
  /// "node (id = 3)"
  [[nodiscard]] std::string describe(int variable) const;
  [[nodiscard]] std::string describe(std::span<const int> variables) const;

 private:
  void read(const Connection& connection, CellColumn& column);
  int add_label_set(std::vector<Value> labels, const VariablePlan& plan);
  int add_candidates(std::string_view packed, const VariablePlan& plan, int variable);
  int known_label(const Datum& cell, const VariablePlan& plan, int variable);
  void list_candidates(const Connection& connection, const CellColumn& column) const;

  Evaluator& evaluator_;
  std::vector<CellColumn> columns_;
  std::deque<LabelSet> label_sets_;
  std::vector<int> label_set_of_;
  Evidence evidence_;
};

}  // namespace rsmap
