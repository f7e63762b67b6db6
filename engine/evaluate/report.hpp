#pragma once

#include "evaluate/measures.hpp"

namespace rsmap {

/// How the statements behind a score ended, in their own words.
struct TrialStatus {
  std::string inference;
  /// Empty if nothing was learned.
  std::string learning;
};

/// Takes away what the model's last EVALUATE left, if any.
void forget_evaluation(const Connection& connection, const std::string& model);

/// The rows that an EVALUATE returns, and the tables that it leaves.
class EvaluationReport {
 public:
  /// Takes away what the model's last EVALUATE left.
  EvaluationReport(const Connection& connection, std::string model);

  void add_scores(const Value& fold, const Variable& variable, size_t cells, const Measures& measures,
                  const TrialStatus& status);
  /// The tables by label, by pair of labels and by bin.
  void add_details(const Variable& variable, const Measures& measures) const;
  /// Replaces evaluated_t_c.
  void list_cells(const VariablePlan& plan, std::span<const ScoredCell> cells) const;

  [[nodiscard]] const Result& result() const { return result_; }

 private:
  void insert(std::string_view table, std::vector<Value> row) const;

  const Connection& connection_;
  std::string model_;
  Result result_;
};

}  // namespace rsmap
