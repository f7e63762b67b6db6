#include "backends/continuous/choice.hpp"
#include "backends/continuous/gaussian/objective.hpp"
#include "backends/continuous/particles/layout.hpp"
#include "backends/continuous/solve_with_reals.hpp"

namespace rsmap {
namespace {

using continuous::Choice;

RealPlan::Verdict verdict_on(const continuous::Group& group, const Choice& choice, int member) {
  const continuous::Kernel& kernel = group.kernel(member);
  const std::string_view backend =
      choice.way == Choice::Way::particles && choice.by_particles[member] ? "particles" : "gaussian";
  if (group.size() == 0) return {"exact", "its REAL variables are all known"};
  if (!kernel.owner.backend.name.empty()) return {backend, "named by USING"};
  return {backend, kernel.quadratic ? "its score is quadratic" : choice.reason};
}

}  // namespace

RealPlan plan_reals(const Network& network, const RealEvidence& real_evidence, const SolveOptions& options) {
  SolveOptions unlimited = options;
  unlimited.memory_bytes = -impossible;
  const continuous::RealModel model(network, real_evidence, unlimited);
  const Lists<int> groups = connected_cliques(model);
  RealPlan plan{std::vector<RealPlan::Verdict>(network.real.size())};
  for (size_t index = 0; index < groups.size(); ++index) {
    const continuous::Group group(model, {groups[index].begin(), groups[index].end()});
    const Choice choice = choose(group);
    for (int member = 0; member < group.member_count(); ++member)
      plan.cliques[group.cliques[member]] = verdict_on(group, choice, member);
    double bytes = objective_bytes(group);
    if (choice.way == Choice::Way::particles) bytes += continuous::Layout(group, choice.by_particles, {}).bytes();
    plan.bytes = std::max(plan.bytes, bytes);
    options.control.proceed();
  }
  return plan;
}

}  // namespace rsmap
