#pragma once

#include "learn/boosting/variants.hpp"
#include "learn/boosting/vocabulary.hpp"

namespace rsmap::boosting {

/// Tests many rules on 64 variants at once, with one bit for each. A value is placed once among all the constants that
/// it is compared with, so the cost grows with the features read and not with the conditions.
class RuleMatcher {
 public:
  using Bits = std::uint64_t;
  static constexpr size_t block_size = 64;

  /// The vocabulary must be able to read every condition.
  RuleMatcher(const Cliques& cliques, const Vocabulary& vocabulary, std::span<const Rule> rules);

  /// For each block of variants in turn, and each rule: which of them it holds for.
  [[nodiscard]] std::vector<Bits> match(std::span<const Variant> variants) const;

 private:
  /// A condition, with `constant` counted through all of `constants_`.
  struct Test {
    std::uint32_t constant;
    std::uint32_t missing_input;
    unsigned accepts;
  };
  struct Scratch;

  void match_block(std::span<const Variant> variants, Scratch& scratch, std::span<Bits> holds) const;

  const Cliques& cliques_;
  /// The features that some rule reads are inputs. Input 0 is always zero, and input 1 takes all the other features.
  std::vector<std::uint32_t> input_of_;
  /// For each input, ascending, and ending with infinity.
  Lists<double> constants_;
  Lists<Test> tests_;
};

}  // namespace rsmap::boosting
