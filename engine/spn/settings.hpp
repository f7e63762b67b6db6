#pragma once

#include "plan/plan.hpp"

// `CREATE TEMPLATE ... USING spn (options)`. Once planned, such a template counts as weighted: it has no weights for
// features, and to the learners of those it is a fixed part of the model.
namespace rsmap::spn {

constexpr std::string_view backend_name = "spn";

inline bool is_spn(const TemplatePlan& plan) { return plan.backend.name == backend_name; }
bool has_spn(const ModelPlan& model);
/// Whether some stage has a sum-product network or learned weights.
bool has_anything_to_learn(const std::vector<ModelPlan>& stages);

Names option_names();
/// Refuses what a sum-product network cannot stand for. `clause` is the template's USING.
void check_template(const TemplatePlan& plan, const Node& clause);

struct Settings {
  explicit Settings(const TemplatePlan& plan);

  /// With 0, every row counts, whether or not it overlaps another.
  int decompositions = 5;
  double penalty = 1;
  double smoothing = 0.5;
  /// The number of labels in each of the template's domains.
  std::vector<int> cardinalities;
};

}  // namespace rsmap::spn
