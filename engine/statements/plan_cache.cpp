#include "statements/plan_cache.hpp"

#include <algorithm>
#include <utility>

namespace rsmap {
namespace {

Names key_of(const Definition& model, const Node& statement) {
  Names key{model.name, model.sql};
  for (const Kind kind : {Kind::where, Kind::hiding})
    key.emplace_back(statement.find(kind) ? statement.find(kind)->text : "");
  return key;
}

bool has_same_parts(const Catalog& catalog, const ModelPlan& plan) {
  const auto same_template = [&](const TemplatePlan& planned) {
    const std::optional<Definition> stored = catalog.find(Catalog::templates, planned.name);
    return stored && stored->name == planned.name && stored->sql == *planned.definition;
  };
  const auto same_labels = [&](const VariablePlan& planned) {
    if (planned.variable.type != Variable::Type::domain) return true;
    const std::optional<Domain> stored = catalog.find_domain(planned.variable.definition);
    return stored && stored->labels == planned.labels;
  };
  return std::all_of(plan.templates.begin(), plan.templates.end(), same_template) &&
         std::all_of(plan.variables.begin(), plan.variables.end(), same_labels);
}

/// Planning turns CURRENT_TIME and its like into constants.
bool reads_clock(const TemplatePlan& planned) {
  return lower(*planned.definition).find("current_") != std::string::npos;
}

}  // namespace

const ModelPlan* PlanCache::find(const Catalog& catalog, const Definition& model, const Node& statement) {
  if (std::exchange(schema_generation_, catalog.schema_generation()) != catalog.schema_generation()) entries_.clear();
  const Names key = key_of(model, statement);
  const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& kept) { return kept.key == key; });
  if (entry == entries_.end()) return nullptr;
  if (entry->variables == catalog.variables() && has_same_parts(catalog, entry->plan)) return &entry->plan;
  entries_.erase(entry);
  return nullptr;
}

void PlanCache::keep(const Catalog& catalog, const Definition& model, const Node& statement, const ModelPlan& plan) {
  constexpr size_t most_plans = 16;
  if (std::any_of(plan.templates.begin(), plan.templates.end(), reads_clock)) return;
  if (entries_.size() == most_plans) entries_.erase(entries_.begin());
  entries_.push_back({key_of(model, statement), catalog.variables(), plan});
}

}  // namespace rsmap
