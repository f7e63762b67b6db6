#include "backends/walk/chain.hpp"

namespace rsmap {

Chain::Chain(const LocalModel& model, std::span<const double> fields, Random random)
    : state(model, fields), repair(state), random(random), is_soft_and_binary_(true) {
  for (int variable = 0; variable < model.graph.variable_count(); ++variable) {
    if (!model.guarded[variable].empty()) guarded_variables_.push_back(variable);
    is_soft_and_binary_ = is_soft_and_binary_ && model.graph.cardinality(variable) == 2;
  }
  for (int factor = 0; factor < model.graph.factor_count(); ++factor)
    is_soft_and_binary_ = is_soft_and_binary_ && !model.is_hard(factor);
}

void Chain::sweep(std::span<double> totals, double coldness) {
  if (is_soft_and_binary_) {
    sweep_soft_binary(totals, coldness);
  } else {
    for (int variable = 0; variable < std::ssize(state.labels()); ++variable) resample(variable, totals, coldness);
  }
  if (!guarded_variables_.empty()) make_repair_moves(coldness);
}

void Chain::sweep_soft_binary(std::span<double> totals, double coldness) {
  const double* sums = state.sums(0);
  const double* fields = state.fields.data();
  const int count = static_cast<int>(state.labels().size());
  Random own = random;  // a copy can stay in a register
  for (int variable = 0; variable < count; ++variable, sums += 2, fields += 2) {
    const double lead = coldness * ((fields[1] - fields[0]) + (sums[1] - sums[0]));
    // The odds of the less likely label, which cannot overflow. A float has the digits, but not always the range.
    const double distance = std::abs(lead);
    const double odds = distance < 80 ? std::exp(static_cast<float>(-distance)) : std::exp(-distance);
    const int likelier = lead > 0 ? 1 : 0;
    if (!totals.empty()) {
      const double share = 1 / (1 + odds);
      totals[2 * variable + likelier] += share;
      totals[2 * variable + 1 - likelier] += odds * share;
    }
    state.set(variable, likelier ^ static_cast<int>(own.uniform() * (1 + odds) > 1));
  }
  random = own;
  state.work += 8.0 * count;
}

void Chain::resample(int variable, std::span<double> totals, double coldness) {
  const std::span<const Merit> merits = state.weigh(variable);
  weights_.resize(merits.size());
  for (size_t label = 0; label < merits.size(); ++label)
    weights_[label] = merits[label].broken > 0 ? impossible : coldness * merits[label].score;
  exponentiate(weights_, weights_);
  const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
  const size_t first = state.model.graph.first_label[variable];
  for (size_t label = 0; !totals.empty() && label < merits.size(); ++label)
    totals[first + label] += weights_[label] / total;
  state.work += 4 * static_cast<double>(merits.size());
  state.set(variable, random.choose(weights_, total));
}

void Chain::make_repair_moves(double coldness) {
  constexpr double sweeps_worth = 2;
  constexpr double least_work = 2000;
  repair.slice(random, coldness);
  const double most_work = is_tuning ? state.work + std::max(least_work, sweeps_worth * state.model.work) : -impossible;
  const double most_moves = is_tuning ? static_cast<double>(guarded_variables_.size()) : tuned_moves_ / tuned_sweeps_;
  double moves = 0;
  for (; moves < most_moves && state.work < most_work; ++moves)
    repair.sample(guarded_variables_[random.below(guarded_variables_.size())], random);
  tuned_moves_ += is_tuning ? moves : 0;
  tuned_sweeps_ += is_tuning ? 1 : 0;
}

}  // namespace rsmap
