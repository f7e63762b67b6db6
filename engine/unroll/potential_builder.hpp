#pragma once

#include "formula/evaluator.hpp"
#include "unroll/feature_encoder.hpp"

namespace rsmap {

/// Evaluates a template's gates and items, case by case, into potentials.
class PotentialBuilder {
 public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// A value that the template cannot use. Its case scores 0, and the caller decides whether that case can occur.
  struct Flaw {
    /// -1 for all of them.
    int in_case;
    const Item* item;
    const char* problem;
  };

  PotentialBuilder(const TemplatePlan& plan, Evaluator& evaluator, Cliques& cliques);

  /// `atoms` holds the branch's atoms, or a group's slots, for each case in turn. Returns `none` if the row exists in
  /// no case.
  std::uint32_t build(const Branch& branch, const Datum* row, std::uint32_t pattern, const Datum* atoms);
  /// Those of the last build().
  [[nodiscard]] const std::vector<Flaw>& flaws() const { return flaws_; }

  /// Null unless the weights are learned.
  [[nodiscard]] FeatureEncoder* encoder() { return encoder_ ? &*encoder_ : nullptr; }

 private:
  bool passes_gates(const Branch& branch, const Leaves& leaves);
  double score(const Branch& branch, const Leaves& leaves, int in_case);
  void add_features(const Branch& branch, const Leaves& leaves, int in_case);
  std::uint32_t build_fixed(const Branch& branch, Leaves leaves, std::uint32_t pattern);
  std::uint32_t build_learned(const Branch& branch, Leaves leaves, std::uint32_t pattern);
  template <class Same>
  std::uint32_t intern(const Potential& potential, std::uint64_t hash, const Same& same_content);

  const TemplatePlan& plan_;
  Evaluator& evaluator_;
  Cliques& cliques_;
  std::optional<FeatureEncoder> encoder_;
  RecentItems recent_;
  std::vector<Flaw> flaws_;
  std::vector<FeatureValue> features_;
};

}  // namespace rsmap
