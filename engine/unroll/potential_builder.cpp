#include "unroll/potential_builder.hpp"

#include <bit>

#include "support/log_math.hpp"

namespace rsmap {

namespace {

using Scoring = TemplatePlan::Scoring;

void next_case(const Branch& branch, Leaves& leaves) {
  leaves.variables = leaves.atoms += branch.members ? branch.slots.size() : branch.atoms.size();
}

}  // namespace

PotentialBuilder::PotentialBuilder(const TemplatePlan& plan, Evaluator& evaluator, Cliques& cliques)
    : plan_(plan), evaluator_(evaluator), cliques_(cliques) {
  if (plan.scoring == Scoring::learned) encoder_.emplace(plan, cliques);
}

std::uint32_t PotentialBuilder::build(const Branch& branch, const Datum* row, std::uint32_t pattern,
                                      const Datum* atoms) {
  flaws_.clear();
  const Leaves leaves{row, atoms, atoms};
  return encoder_ ? build_learned(branch, leaves, pattern) : build_fixed(branch, leaves, pattern);
}

bool PotentialBuilder::passes_gates(const Branch& branch, const Leaves& leaves) {
  for (const Formula& gate : branch.gates) {
    if (!evaluator_.is_true(evaluator_.evaluate(gate, leaves))) return false;
  }
  return true;
}

double PotentialBuilder::score(const Branch& branch, const Leaves& leaves, int in_case) {
  if (plan_.scoring == Scoring::hard)
    return evaluator_.is_true(evaluator_.evaluate(branch.items[0].value, leaves)) ? 0 : impossible;
  double total = 0;
  for (const Item& item : branch.items) {
    const Datum value = evaluator_.evaluate(item.value, leaves);

    if (value.is_number()) total += plan_.weight * value.number();
    if (value.is_number() && total < -impossible) continue;
    flaws_.push_back({in_case, &item,
                      value.is_null()     ? "is NULL"
                      : value.has_bytes() ? "is not a number"
                                          : "makes the score plus infinity or undefined"});
    return 0;
  }
  return total;
}

template <class Same>
std::uint32_t PotentialBuilder::intern(const Potential& potential, std::uint64_t hash, const Same& same_content) {
  const auto fresh = static_cast<std::uint32_t>(cliques_.potentials.size());
  const std::uint32_t id = recent_.find_or_add(mix_hash(hash, potential.pattern), fresh, [&](std::uint32_t earlier) {
    return cliques_.potentials[earlier].pattern == potential.pattern &&
           same_content(cliques_.potentials[earlier].first);
  });
  if (id == fresh) cliques_.potentials.push_back(potential);
  return id;
}

std::uint32_t PotentialBuilder::build_fixed(const Branch& branch, Leaves leaves, std::uint32_t pattern) {
  std::vector<double>& scores = cliques_.scores;
  if (scores.size() > UINT32_MAX) fail("template {} has more than 2^32 distinct scores", plan_.name);
  const auto first = static_cast<std::uint32_t>(scores.size());
  const int cases = cliques_.patterns[pattern].case_count;
  bool ever_exists = false;
  std::uint64_t hash = 0;
  for (int in_case = 0; in_case < cases; ++in_case, next_case(branch, leaves)) {
    const bool exists = passes_gates(branch, leaves);
    ever_exists = ever_exists || exists;
    scores.push_back(exists ? score(branch, leaves, in_case) : 0);
    hash = mix_hash(hash, std::bit_cast<std::uint64_t>(scores.back()));
  }
  const auto same = [&](std::uint32_t other) {
    return std::equal(scores.begin() + first, scores.end(), scores.begin() + other);
  };
  const std::uint32_t id = ever_exists ? intern({pattern, first}, hash, same) : none;
  if (id == none || cliques_.potentials[id].first != first) scores.resize(first);
  return id;
}

/// Adds one list: the features that vary for a case, those that do not for -1.
void PotentialBuilder::add_features(const Branch& branch, const Leaves& leaves, int in_case) {
  for (size_t index = 0; index < branch.items.size(); ++index) {
    const Item& item = branch.items[index];
    if (item.varies != (in_case >= 0)) continue;
    const Datum value = evaluator_.evaluate(item.value, leaves);
    const Datum name = item.name_from_data ? evaluator_.evaluate(*item.name_from_data, leaves) : Datum{};
    const char* problem = encoder_->encode(index, item.name_from_data ? &name : nullptr, value, features_);
    if (problem) flaws_.push_back({in_case, &item, problem});
  }
  cliques_.feature_lists.add(features_);
  features_.clear();
}

std::uint32_t PotentialBuilder::build_learned(const Branch& branch, Leaves leaves, std::uint32_t pattern) {
  Lists<FeatureValue>& lists = cliques_.feature_lists;
  std::vector<bool>& exists = cliques_.exists;
  const auto first = static_cast<std::uint32_t>(lists.size());
  const int cases = cliques_.patterns[pattern].case_count;
  const Leaves first_case = leaves;
  exists.push_back(false);
  for (int in_case = 0; in_case < cases; ++in_case, next_case(branch, leaves)) {
    exists.push_back(passes_gates(branch, leaves));
    if (exists.back()) exists[first] = true;
  }
  if (!exists[first]) {
    exists.resize(first);
    return none;
  }
  features_.push_back({Cliques::bias, 1});
  add_features(branch, leaves = first_case, -1);
  for (int in_case = 0; in_case < cases; ++in_case, next_case(branch, leaves)) {
    if (exists[first + 1 + in_case]) {
      add_features(branch, leaves, in_case);
    } else {
      lists.close();
    }
  }

  std::uint64_t hash = 0;
  for (const FeatureValue& item : std::span(lists.items()).subspan(lists.offset(first))) {
    hash = mix_hash(hash + item.feature, std::bit_cast<std::uint64_t>(double{item.value}));
  }
  const std::uint32_t id = intern({pattern, first}, hash, [&](std::uint32_t other) {
    for (int list = 0; list <= cases; ++list) {
      if (exists[first + list] != exists[other + list]) return false;
      if (bytes_of<FeatureValue>(lists[first + list]) != bytes_of<FeatureValue>(lists[other + list])) return false;
    }
    return true;
  });
  if (cliques_.potentials[id].first != first) {
    lists.truncate(first);
    exists.resize(first);
  }
  return id;
}

}  // namespace rsmap
