#pragma once

#include "plan/plan.hpp"
#include "plan/resolver.hpp"

namespace rsmap {

/// Splits one core of a template's SELECT into a query over observed values and formulas over variables.
/// `with` is the frame of the select's WITH clause. The branch's SQL lacks that clause.
Branch plan_branch(Resolver& resolver, Node& core, Frame& with, TemplatePlan::Scoring scoring);

}  // namespace rsmap
