#include "solve/component_plan.hpp"

#include "solve/strategy.hpp"

namespace rsmap {
namespace {

ComponentPlan plan_component(const FactorGraph& graph, const Component& component, const SolveOptions& options) {
  if (component.first_factor == component.end_factor)
    return {"exact", "a lone variable", 1.0 * sizeof(double) * graph.cardinality(component.first)};
  const Strategy strategy = choose_strategy({graph, component, options, Purpose::marginals});
  Names methods;
  if (strategy.elimination) methods.emplace_back("junction_tree");
  if (!strategy.layout.plain.empty()) methods.emplace_back("bp");
  for (const Group& group : strategy.layout.groups) {
    if (find_name(methods, group.backend->name) < 0) methods.push_back(group.backend->name);
  }
  return {join(methods, " + "), std::string(strategy.reason), strategy.bytes};
}

}  // namespace

std::vector<ComponentPlan> plan_components(const FactorGraph& graph, const SolveOptions& options) {
  std::vector<ComponentPlan> plans;
  plans.reserve(graph.components.size());
  for (const Component& component : graph.components) plans.push_back(plan_component(graph, component, options));
  return plans;
}

}  // namespace rsmap
