#pragma once

#include "plan/plan.hpp"
#include "plan/resolver.hpp"

namespace rsmap {

/// Plans a CREATE TEMPLATE statement. Mistakes point into `definition`, and so do the views in the plan.
TemplatePlan plan_template(Resolver& resolver, std::string_view definition);

/// Plans a template from the catalog. The plan owns its text, and mistakes are spelt out against that.
TemplatePlan plan_stored_template(Resolver& resolver, const Definition& definition);

}  // namespace rsmap
