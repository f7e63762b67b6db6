#include "learn/partition_function.hpp"

#include "support/log_math.hpp"
#include "support/parallel.hpp"

namespace rsmap {
namespace {

size_t choose_lane_count(const FactorGraph& graph) {
  constexpr size_t labels_worth_a_thread = 2000;
  constexpr size_t affordable_totals = size_t{1} << 22U;
  const size_t affordable = std::clamp<size_t>(affordable_totals / (graph.network.weight_count + 1), 2, 16);
  return std::min(affordable, 1 + graph.first_label.back() / labels_worth_a_thread);
}

}  // namespace

PartitionFunction::PartitionFunction(const Network& network, const Conditioning& conditioning,
                                     const SolveOptions& options)
    : graph_(network, conditioning) {
  const std::vector<double> no_weights(network.weight_count);
  const Tables tables(graph_, no_weights);
  fixed_score_ = tables.constant();
  if (fixed_score_ == impossible) throw Contradiction({});
  if (!graph_.constants.empty() || !graph_.large_constants.empty()) {
    constant_features_.resize(network.weight_count);
    Expectations(tables, constant_features_).add_constants();
  }
  const size_t lane_count = choose_lane_count(graph_);
  solvers_.reserve(graph_.components.size());
  for (const Component& component : graph_.components) {
    const size_t due = graph_.first_label[component.first] * lane_count / graph_.first_label.back();
    if (due >= lanes_.size()) lanes_.push_back({solvers_.size(), 0, no_weights});
    solvers_.emplace_back(graph_, component, options);
    lanes_.back().end = solvers_.size();
  }
}

bool PartitionFunction::is_exact() const {
  return std::all_of(solvers_.begin(), solvers_.end(), [](const ComponentSolver& solver) { return solver.is_exact(); });
}

double PartitionFunction::run(Lane& lane, const Tables& tables) {
  std::fill(lane.totals.begin(), lane.totals.end(), 0);
  Expectations expectations(tables, lane.totals);
  std::vector<double> probabilities;
  double log_z = 0;
  for (size_t index = lane.first; index < lane.end; ++index) {
    const Component& component = graph_.components[index];
    probabilities.resize(graph_.first_label[component.end] - graph_.first_label[component.first]);
    log_z += solvers_[index].marginals(tables, probabilities, &expectations).log_z.value_or(0);
  }
  expectations.finish();
  return log_z;
}

double PartitionFunction::evaluate(Weights weights, double sign, std::span<double> gradient) {
  const auto add_to_gradient = [&](const std::vector<double>& totals) {
    for (size_t i = 0; i < totals.size(); ++i) gradient[i] += sign * totals[i];
  };
  double log_z =
      std::inner_product(constant_features_.begin(), constant_features_.end(), weights.begin(), fixed_score_);
  add_to_gradient(constant_features_);
  if (lanes_.empty()) return log_z;
  const Tables tables(graph_, weights);
  log_z += parallel_sum(lanes_.size(), 1, [&](size_t lane, size_t /*end*/) { return run(lanes_[lane], tables); });
  for (const Lane& lane : lanes_) add_to_gradient(lane.totals);
  return log_z;
}

}  // namespace rsmap
