#pragma once

#include "learn/boosting/rule.hpp"
#include "network/network.hpp"
#include "plan/plan.hpp"
#include "support/hash.hpp"

namespace rsmap::boosting {

/// Whether a template can have induced features. Aggregates and REAL variables may unroll to programs, which cannot.
bool takes_rules(const TemplatePlan& plan);

/// The plain features that hold an operand's value and say that it is NULL; -1 for one that no row has.
struct Reading {
  int value = -1;
  int missing = -1;
};

/// Translates between the operands of rules and a template's plain features.
class Vocabulary {
 public:
  /// Keeps neither argument.
  Vocabulary(const TemplatePlan& plan, std::span<const Feature> features);

  /// The condition `operand > 0` or `operand = 'text'` or `operand IS NULL`, whichever the feature stands for.
  [[nodiscard]] Condition condition_of(const Feature& feature) const;
  /// Empty if the template has no such item, or compares text with a number.
  [[nodiscard]] std::optional<Reading> read(const Condition& condition) const;
  /// Whether a name in rs_weight is that of a plain feature, here or on other rows.
  [[nodiscard]] bool is_plain(std::string_view name) const;

 private:
  enum class Holds { unknown, number, text, vector };

  [[nodiscard]] int find(const std::string& name) const;
  /// The item whose text indicator has this name, or -1.
  [[nodiscard]] int text_item(std::string_view name) const;
  [[nodiscard]] bool is_reserved(std::string_view name) const;

  Names items_;
  std::vector<Holds> holds_;
  bool has_names_from_data_ = false;
  TextMap<int> features_;
  TextMap<int> item_numbers_;
};

}  // namespace rsmap::boosting
