#include "solve/component_plan.hpp"

#include "solve/component_solver.hpp"

namespace rsmap {

std::vector<ComponentPlan> plan_components(const FactorGraph& graph, const SolveOptions& options) {
  std::vector<ComponentPlan> plans;
  for (const Component& component : graph.components) {
    const bool exact = ComponentSolver(graph, component, options).is_exact();
    const size_t labels = graph.first_label[component.end] - graph.first_label[component.first];
    plans.push_back({exact ? "junction_tree" : "bp", exact ? "exact inference is cheap" : "exact inference is costly",
                     2.0 * sizeof(double) * static_cast<double>(labels)});
  }
  return plans;
}

}  // namespace rsmap
