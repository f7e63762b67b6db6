#include "spn/settings.hpp"

#include <algorithm>

#include "parse/options.hpp"
#include "plan/model_planner.hpp"
#include "support/mistake.hpp"

namespace rsmap::spn {

bool has_spn(const ModelPlan& model) { return std::any_of(model.templates.begin(), model.templates.end(), is_spn); }

bool has_anything_to_learn(const std::vector<ModelPlan>& stages) {
  return std::any_of(stages.begin(), stages.end(),
                     [](const ModelPlan& stage) { return has_spn(stage) || has_learned_template(stage); });
}

Names option_names() { return {"decompositions", "penalty", "smoothing"}; }

void check_template(const TemplatePlan& plan, const Node& clause) {
  constexpr int most_decompositions = 1000;
  constexpr double most_smoothing = 1e9;
  const Options options(clause, option_names());
  (void)options.integer("decompositions", 0, most_decompositions);
  (void)options.number("smoothing", 0, most_smoothing);
  const auto refuse = [&](std::string_view where, std::string_view reason) {
    fail_at(where, "spn cannot take template {}: {}", plan.name, reason);
  };
  const std::string_view where = clause.children[0].text;
  if (plan.scoring != TemplatePlan::Scoring::learned) refuse(where, "it is learned, so leave out WEIGHT and HARD");
  if (plan.symmetric) refuse(where, "leave out SYMMETRIC, and list each row in every order");
  for (const Branch& branch : plan.branches) {
    if (branch.members) refuse(where, "it has an aggregate over variables");
    if (!branch.items.empty())
      refuse(branch.items[0].text, "it selects labels alone; put features into another template of the model");
    const bool joins_candidates =
        std::any_of(branch.slots.begin(), branch.slots.end(), [](const Slot& slot) { return slot.candidate >= 0; });
    if (!branch.gates.empty() || !branch.tabulated_gates.empty() || joins_candidates)
      refuse(where, "its rows must exist in every world, and a condition reads a variable");
  }
}

Settings::Settings(const TemplatePlan& plan) {
  for (const auto& [name, value] : plan.backend.options) {
    if (name == "decompositions") decompositions = static_cast<int>(value);
    if (name == "penalty") penalty = value;
    if (name == "smoothing") smoothing = value;
  }
  for (const std::vector<Value>& domain : plan.label_domains) cardinalities.push_back(static_cast<int>(domain.size()));
}

}  // namespace rsmap::spn
