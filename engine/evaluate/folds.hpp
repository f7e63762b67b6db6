#pragma once

#include "plan/plan.hpp"

namespace rsmap {

/// A variable that an EVALUATE hides.
struct ScoredVariable {
  VariablePlan plan;
  /// What SCORING asks of its rows, or empty.
  std::string scoring;
};

/// In the order of the stages. `scoring` may be null.
std::vector<ScoredVariable> scored_variables(const Catalog& catalog, const std::vector<ModelPlan>& stages,
                                             const Node* scoring);

/// The values of the FOLDS BY `column` that may have something to score, in order. Refuses a column that would leave a
/// scored cell among those that are learned from.
std::vector<Value> fold_values(const Catalog& catalog, const std::vector<ModelPlan>& stages,
                               const std::vector<ScoredVariable>& scored, const Node& column);

}  // namespace rsmap
