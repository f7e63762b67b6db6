#include "backends/junction_tree/junction_tree.hpp"

#include <cfenv>

#include "backends/junction_tree/calibration.hpp"

namespace rsmap {
namespace {

/// Plain products are several times faster than logarithms, and the processor says when they were not good enough.
void forget_range_errors() { std::feclearexcept(FE_UNDERFLOW | FE_OVERFLOW); }
bool stayed_in_range(const Calibration<LinearSum>& run) {
  return !run.lost_entries() && std::fetestexcept(FE_UNDERFLOW | FE_OVERFLOW) == 0;
}

template <class Ring>
void calibrate(Calibration<Ring>&& run, std::span<double> beliefs) {
  if (run.collect() == impossible) return std::fill(beliefs.begin(), beliefs.end(), impossible);
  run.distribute(beliefs, nullptr);
}

}  // namespace

JunctionTree::JunctionTree(const Subgraph& graph, Elimination elimination)
    : graph_(graph), elimination_(std::move(elimination)) {
  std::vector<int> bucket_of(bucket_count());
  first_entry_.reserve(bucket_count() + 1);
  for (int bucket = 0; bucket < bucket_count(); ++bucket) {
    bucket_of[elimination_.order[bucket]] = bucket;
    size_t size = 1;
    for (const int variable : elimination_.separators[bucket]) size *= graph.cardinality(variable);
    first_entry_.push_back(first_entry_.back() + size);
  }
  inputs_ = Lists<Input>::grouped(bucket_count(), [&](const auto& add) {
    for (int factor = 0; factor < graph.factor_count(); ++factor) {
      int first = bucket_count();
      for (const int variable : graph.scopes[factor]) first = std::min(first, bucket_of[variable]);
      add(first, {true, factor});
    }
    for (int bucket = 0; bucket < bucket_count(); ++bucket) {
      if (!elimination_.separators[bucket].empty()) add(bucket_of[elimination_.separators[bucket][0]], {false, bucket});
    }
  });
  walks_.reserve(inputs_.items().size(), 2 * graph.factor_count());
  for (int bucket = 0; bucket < bucket_count(); ++bucket) {
    for (const Input& input : inputs_[bucket]) add_walk(bucket, scope_of(input));
  }
}

void JunctionTree::add_walk(int bucket, std::span<const int> scope) {
  if (scope.size() == 1) return walks_.close();
  const auto loop_over = [&](int variable) {
    size_t stride = 0;
    for (const int other : scope) stride = other == variable ? 1 : stride * graph_.cardinality(other);
    return Loop{static_cast<size_t>(graph_.cardinality(variable)), stride};
  };
  Loop open = loop_over(elimination_.order[bucket]);
  for (const int variable : elimination_.separators[bucket]) {
    const Loop inner = loop_over(variable);
    const bool continues = open.stride == inner.stride * inner.count;
    if (!continues) walks_.push(open);
    open = {continues ? open.count * inner.count : inner.count, inner.stride};
  }
  walks_.push(open);
  walks_.close();
}

double JunctionTree::marginals(const Tables& tables, std::span<const double> fields, std::span<double> probabilities,
                               Expectations* expectations) const {
  {
    forget_range_errors();
    Calibration<LinearSum> run(*this, tables, fields);
    const double log_z = run.collect();
    if (stayed_in_range(run)) {
      // On the way down the entries are probabilities, so what underflows there does not matter.
      if (log_z != impossible && !probabilities.empty()) run.distribute(probabilities, expectations);
      return log_z;
    }
  }
  Calibration<LogSum> run(*this, tables, fields);
  const double log_z = run.collect();
  if (log_z == impossible || probabilities.empty()) return log_z;
  run.distribute(probabilities, expectations);
  std::transform(probabilities.begin(), probabilities.end(), probabilities.begin(), LogSum::to_linear);
  return log_z;
}

void JunctionTree::log_beliefs(const Tables& tables, std::span<const double> fields, Reduction reduction,
                               std::span<double> beliefs) const {
  if (reduction == Reduction::max) return calibrate(Calibration<LogMax>(*this, tables, fields), beliefs);
  {
    forget_range_errors();
    Calibration<LinearSum> run(*this, tables, fields);
    if (run.collect() != impossible) {
      run.distribute(beliefs, nullptr);
      std::transform(beliefs.begin(), beliefs.end(), beliefs.begin(), LinearSum::to_log);
      if (stayed_in_range(run)) return;
    }
  }
  calibrate(Calibration<LogSum>(*this, tables, fields), beliefs);
}

}  // namespace rsmap
