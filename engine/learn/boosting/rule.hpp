#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// An induced feature is a *rule*: a conjunction of comparisons, whose name in rs_weight is its SQL.
namespace rsmap::boosting {

/// What a condition reads.
struct Operand {
  /// An item, an element of a vector such as v[3], or a name given to feature().
  std::string name;
  bool from_data = false;
  /// If given, the operand is 1 where the item is this text, and 0 where it is another.
  std::optional<std::string> text;

  bool operator==(const Operand&) const = default;
};

/// How an operand can stand to a constant, as bits.
constexpr unsigned below = 1;
constexpr unsigned at = 2;
constexpr unsigned above = 4;
constexpr unsigned null = 8;
constexpr unsigned not_null = below | at | above;

struct Condition {
  Operand operand;
  /// The outcomes for which the condition holds.
  unsigned accepts;
  double constant = 0;

  [[nodiscard]] bool only_asks_for_null() const { return accepts == null || accepts == not_null; }
};

using Rule = std::vector<Condition>;

/// In a fixed order, and without the conditions that others imply.
Rule simplified(Rule rule);
std::string rule_sql(const Rule& rule);
/// Empty unless all of the text has the form that docs/boosting.md describes.
std::optional<Rule> parse_rule(std::string_view sql);

}  // namespace rsmap::boosting
