#pragma once

#include "plan/plan.hpp"
#include "plan/resolver.hpp"

namespace rsmap {

/// Refuses, at `where`, a column that cannot be a variable.
void check_variable(const Table& table, const Variable& variable, std::string_view where);

/// An expression that gives a row's packed candidates. Mistakes point into `definition`, which is their SELECT.
std::string plan_candidates(Resolver& resolver, const Table& table, std::string_view definition);

/// The same for a REAL variable's START.
std::string plan_start(Resolver& resolver, const Table& table, std::string_view definition);

/// Plans each stage of the model that a statement names first, with the statement's scope and HIDING, if it has them.
/// `narrower` adds a conjunct to the scope.
std::vector<ModelPlan> plan_stages(const Catalog& catalog, Node& statement, const Node* narrower = nullptr);
/// The same for a model that must have no later stage.
ModelPlan plan_model(const Catalog& catalog, Node& statement);

bool has_learned_template(const ModelPlan& stage);

}  // namespace rsmap
