#pragma once

#include "plan/plan.hpp"

namespace rsmap {

/// The plans of a session's latest INFER statements, since planning a small model takes longer than solving it.
/// A plan is reused only while the schema stands and every definition behind it reads as it did.
class PlanCache {
 public:
  /// Null unless this statement's plan is here and still good. It lasts until the next call of either function.
  const ModelPlan* find(const Catalog& catalog, const Definition& model, const Node& statement);
  void keep(const Catalog& catalog, const Definition& model, const Node& statement, const ModelPlan& plan);

 private:
  struct Entry {
    Names key;
    std::vector<Variable> variables;
    ModelPlan plan;
  };

  std::uint64_t schema_generation_ = 0;
  /// The oldest first.
  std::vector<Entry> entries_;
};

}  // namespace rsmap
