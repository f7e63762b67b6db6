#pragma once

#include "support/lists.hpp"
#include "unroll/unroll.hpp"
#include "warm/traced_branch.hpp"

namespace rsmap {

/// Where each clique of an unrolling came from, in the network's order.
struct Origins {
  std::vector<const TracedBranch*> branches;
  Lists<std::int64_t> rowids;

  [[nodiscard]] size_t bytes() const { return branches.size() * sizeof(void*) + rowids.bytes(); }
};

/// A model whose cliques can be traced to table rows, and which can be planned for a part of the data.
class TracedModel {
 public:
  /// Throws CannotReuse if the model is not of that kind.
  TracedModel(const Connection& connection, const Node& statement, ModelPlan plan);
  TracedModel(const TracedModel&) = delete;
  TracedModel& operator=(const TracedModel&) = delete;

  /// It unrolls to the same network as the plan that was given.
  [[nodiscard]] const ModelPlan& plan() const { return plan_; }
  [[nodiscard]] const std::vector<Table>& tables() const { return tables_; }
  /// The position in tables() for a position in plan().variables.
  [[nodiscard]] int table_of(size_t column) const { return column_tables_[column]; }

  /// Fills `origins` while one of this model's plans is unrolled, and stops once they take `most_bytes`.
  [[nodiscard]] CliqueObserver observer(Origins& origins, double most_bytes) const;
  /// For the cliques that involve a changed row, at most `most` in each branch, with their cells and those of the
  /// changed rows.
  [[nodiscard]] ModelPlan plan_changes(const Connection& connection, const RowSets& changed, size_t most) const;
  /// For the cells of these rows, without any template.
  [[nodiscard]] ModelPlan plan_cells(const RowSets& rows) const;

 private:
  ModelPlan plan_;
  std::vector<Table> tables_;
  std::vector<int> column_tables_;
  /// By template.
  std::vector<std::vector<TracedBranch>> branches_;
};

}  // namespace rsmap
