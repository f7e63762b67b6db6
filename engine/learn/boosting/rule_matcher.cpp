#include "learn/boosting/rule_matcher.hpp"

#include <algorithm>
#include <cmath>

#include "learn/boosting/thresholds.hpp"
#include "support/parallel.hpp"

namespace rsmap::boosting {
namespace {

constexpr std::uint32_t zero_input = 0;
constexpr std::uint32_t unread_input = 1;

}  // namespace

struct RuleMatcher::Scratch {
  /// For each input.
  std::vector<double> values;
  std::vector<Bits> non_zero;
  /// For each constant.
  std::vector<Bits> at_most;
  std::vector<Bits> equal;
};

RuleMatcher::RuleMatcher(const Cliques& cliques, const Vocabulary& vocabulary, std::span<const Rule> rules)
    : cliques_(cliques), input_of_(cliques.features.size(), unread_input) {
  std::vector<std::vector<double>> constants(2);
  const auto input = [&](int feature) {
    if (feature < 0) return zero_input;
    if (input_of_[feature] == unread_input) {
      input_of_[feature] = constants.size();
      constants.emplace_back();
    }
    return input_of_[feature];
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> inputs;
  for (const Rule& rule : rules) {
    for (const Condition& condition : rule) {
      const Reading reading = *vocabulary.read(condition);
      const std::uint32_t value = input(reading.value);
      inputs.emplace_back(value, input(reading.missing));
      constants[value].push_back(condition.constant);
    }
  }
  for (std::vector<double>& own : constants) {
    own.push_back(HUGE_VAL);
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    constants_.add(own);
  }
  auto next = inputs.begin();
  for (const Rule& rule : rules) {
    for (const Condition& condition : rule) {
      const auto [value, missing] = *next++;
      const auto place = static_cast<std::uint32_t>(count_below(constants[value], condition.constant));
      tests_.push({constants_.offset(value) + place, missing, condition.accepts});
    }
    tests_.close();
  }
}

void RuleMatcher::match_block(std::span<const Variant> variants, Scratch& scratch, std::span<Bits> holds) const {
  scratch.values.assign(constants_.size() * block_size, 0);
  scratch.non_zero.assign(constants_.size(), 0);
  scratch.at_most.assign(constants_.items().size(), 0);
  scratch.equal.assign(constants_.items().size(), 0);
  for (size_t place = 0; place < variants.size(); ++place) {
    variants[place].for_each_feature(cliques_, [&](FeatureValue item) {
      scratch.values[input_of_[item.feature] * block_size + place] += item.value;
      scratch.non_zero[input_of_[item.feature]] |= Bits{1} << place;
    });
  }
  for (size_t input = 0; input < constants_.size(); ++input) {
    const std::span<const double> constants = constants_[input];
    if (constants.size() == 1) continue;
    Bits* const at_most = &scratch.at_most[constants_.offset(input)];
    Bits* const equal = &scratch.equal[constants_.offset(input)];
    for (size_t place = 0; place < variants.size(); ++place) {
      const double value = scratch.values[input * block_size + place];
      const size_t rank = count_below(constants, value);
      at_most[rank] |= Bits{1} << place;
      equal[rank] |= Bits{constants[rank] == value} << place;
    }
    std::partial_sum(at_most, at_most + constants.size(), at_most, std::bit_or());
  }
  for (size_t rule = 0; rule < holds.size(); ++rule) {
    holds[rule] = ~Bits{0} >> (block_size - variants.size());
    for (const Test& test : tests_[rule]) {
      const auto where = [&](unsigned outcome, Bits bits) { return test.accepts & outcome ? bits : 0; };
      const Bits at_most = scratch.at_most[test.constant];
      const Bits equal = scratch.equal[test.constant];
      const Bits missing = scratch.non_zero[test.missing_input];
      const Bits compares = where(below, at_most & ~equal) | where(at, equal) | where(above, ~at_most);
      holds[rule] &= (compares & ~missing) | where(null, missing);
    }
  }
}

std::vector<RuleMatcher::Bits> RuleMatcher::match(std::span<const Variant> variants) const {
  constexpr size_t variants_per_task = 32 * block_size;
  const size_t rules = tests_.size();
  std::vector<Bits> holds((variants.size() + block_size - 1) / block_size * rules);
  parallel_ranges(variants.size(), variants_per_task, [&](size_t begin, size_t end) {
    Scratch scratch;
    for (size_t first = begin; first < end; first += block_size) {
      match_block(variants.subspan(first, std::min(block_size, end - first)), scratch,
                  std::span(holds).subspan(first / block_size * rules, rules));
    }
  });
  return holds;
}

}  // namespace rsmap::boosting
