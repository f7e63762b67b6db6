#include "learn/boosting/rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "sql/quote.hpp"

namespace rsmap::boosting {
namespace {

/// It may miss an implication, which only leaves a rule longer.
bool implies(const Condition& given, const Condition& other) {
  if (given.operand.name != other.operand.name || given.operand.from_data != other.operand.from_data) return false;
  if (given.accepts & null & ~other.accepts) return false;
  if (given.accepts == null || other.accepts == not_null) return true;
  if (given.operand != other.operand) return given.operand.text && given.accepts == at && (other.accepts & below);
  const unsigned side = given.accepts & not_null;
  if (side != (other.accepts & not_null)) return false;
  return side == above ? given.constant >= other.constant : side == (below | at) && given.constant <= other.constant;
}

std::string condition_sql(const Condition& condition) {
  constexpr std::array comparisons{"", "<", "=", "<=", ">", "<>", ">="};
  const Operand& operand = condition.operand;
  const std::string name = operand.from_data ? "feature(" + literal(operand.name) + ")" : readable_name(operand.name);
  if (condition.only_asks_for_null()) return name + (condition.accepts == null ? " IS NULL" : " IS NOT NULL");
  const std::string constant = operand.text ? literal(*operand.text) : fmt::format("{}", condition.constant);
  if (condition.accepts == (below | above | null)) return name + " IS NOT " + constant;
  const std::string comparison = fmt::format("{} {} {}", name, comparisons[condition.accepts & not_null], constant);
  return condition.accepts & null ? fmt::format("({} OR {} IS NULL)", comparison, name) : comparison;
}

}  // namespace

Rule simplified(Rule rule) {
  const auto key = [](const Condition& own) {
    return std::tie(own.operand.name, own.operand.from_data, own.operand.text, own.constant, own.accepts);
  };
  std::sort(rule.begin(), rule.end(), [&](const Condition& a, const Condition& b) { return key(a) < key(b); });
  for (auto condition = rule.begin(); condition != rule.end();) {
    const auto makes_idle = [&](const Condition& other) { return &other != &*condition && implies(other, *condition); };
    condition = std::any_of(rule.begin(), rule.end(), makes_idle) ? rule.erase(condition) : condition + 1;
  }
  return rule;
}

std::string rule_sql(const Rule& rule) {
  Names parts;
  for (const Condition& condition : rule) parts.push_back(condition_sql(condition));
  return join(parts, " AND ");
}

}  // namespace rsmap::boosting
