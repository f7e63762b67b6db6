#pragma once

#include "unroll/template_unrolling.hpp"

namespace rsmap {

/// A branch's atoms and tabulated gates, worked out for every combination of a row's labels.
struct Tabulation {
  static constexpr std::uint32_t none = UINT32_MAX;

  /// `none` if the row exists in no world.
  std::uint32_t pattern = none;
  /// The values of all the atoms, case after case.
  std::vector<Datum> atoms;
  /// Kept here if it does not depend on the rest of the row.
  std::uint32_t potential = none;
};

/// Finds the variables of each row of a branch's query, and tabulates each kind of row once.
class Tabulator {
 public:
  Tabulator(TemplateUnrolling& unrolling, const Branch& branch);

  /// The result lasts until the next call.
  Tabulation& tabulate(const Datum* row);
  /// The distinct variables of the last row.
  [[nodiscard]] std::span<const int> variables() const { return variables_; }
  /// Whether some entry of that case, in the last row, agrees with the evidence.
  [[nodiscard]] bool is_reachable(const Tabulation& tabulation, int wanted, const Evidence& evidence) const;

 private:
  /// All that a tabulation needs to know of one slot.
  struct SlotShape {
    /// The position in `variables_`, or -1 for an unmatched outer row.
    int place;
    int label_set;
    int candidate;
    bool operator==(const SlotShape&) const = default;
  };

  bool locate(const Datum* row);
  Tabulation build(const Datum* row);

  const TemplatePlan& plan_;
  const Branch& branch_;
  const Cells& cells_;
  Evaluator& evaluator_;
  PatternStore& patterns_;
  const LabelRows& label_rows_;
  std::vector<const CellColumn*> columns_;
  std::vector<int> variables_;
  std::vector<SlotShape> shapes_;
  std::string key_;
  TextMap<Tabulation> tabulations_;

  Tabulation* last_ = nullptr;
};

}  // namespace rsmap
