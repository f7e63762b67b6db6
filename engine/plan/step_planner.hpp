#pragma once

#include "plan/plan.hpp"
#include "plan/scope.hpp"

namespace rsmap {

/// Plans the statements of a CREATE STEP, with their SELECTs held to the scope. Mistakes point into `definition`.
std::vector<InsertPlan> plan_step(const Catalog& catalog, Scope& scope, std::string_view definition);

}  // namespace rsmap
