// A model may have thousands of rules and reads them on every run, so they do not go through the grammar.
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include "learn/boosting/rule.hpp"
#include "sql/quote.hpp"
#include "sql/words.hpp"

namespace rsmap::boosting {
namespace {

class RuleParser {
 public:
  explicit RuleParser(std::string_view sql) : rest_(sql) { skip(0); }

  std::optional<Rule> parse() {
    do {
      if (!(take_mark("(") ? bracket() : comparison())) return std::nullopt;
    } while (take_word("AND"));
    return rest_.empty() ? std::optional(std::move(rule_)) : std::nullopt;
  }

 private:
  void skip(size_t length) {
    rest_.remove_prefix(length);
    word_ = first_word(rest_);
    rest_.remove_prefix(word_.data() - rest_.data());
  }
  bool take_word(std::string_view word) { return same_name(word_, word) && take_mark(word_); }
  bool take_mark(std::string_view mark) {
    if (!rest_.starts_with(mark)) return false;
    skip(mark.size());
    return true;
  }

  std::optional<std::string> take_text() {
    if (!word_.starts_with('\'') || word_.size() < 2 || !word_.ends_with('\'')) return std::nullopt;
    std::string text = unquote(word_);
    skip(word_.size());
    return text;
  }

  std::optional<Operand> take_operand() {
    if (word_.empty() || word_[0] == '\'' || std::isdigit(static_cast<unsigned char>(word_[0]))) return std::nullopt;
    Operand operand{unquote(word_)};
    skip(word_.size());
    if (word_.starts_with('[')) {
      operand.name += word_;
      skip(word_.size());
    } else if (same_name(operand.name, "feature") && take_mark("(")) {
      const std::optional<std::string> name = take_text();
      if (!name || !take_mark(")")) return std::nullopt;
      operand = {*name, true};
    }
    return operand;
  }

  bool add_with_constant(Operand operand, unsigned accepts) {
    double constant = 1;
    operand.text = take_text();
    if (operand.text) {
      const bool orders = ((accepts & below) != 0) != ((accepts & above) != 0);
      if (orders || operand.from_data) return false;
    } else {
      const auto [end, problem] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), constant);
      if (problem != std::errc() || !std::isfinite(constant)) return false;
      skip(end - rest_.data());
    }
    rule_.push_back({std::move(operand), accepts, constant});
    return true;
  }

  bool comparison() {
    using Mark = std::pair<std::string_view, unsigned>;
    constexpr std::array<Mark, 8> marks{{{"<=", below | at},
                                         {">=", at | above},
                                         {"<>", below | above},
                                         {"!=", below | above},
                                         {"==", at},
                                         {"=", at},
                                         {"<", below},
                                         {">", above}}};
    const std::optional<Operand> operand = take_operand();
    if (!operand) return false;
    for (const Mark& mark : marks) {
      if (take_mark(mark.first)) return add_with_constant(*operand, mark.second);
    }
    if (take_word("BETWEEN"))
      return add_with_constant(*operand, at | above) && take_word("AND") && add_with_constant(*operand, below | at);
    if (!take_word("IS")) return false;
    const bool negated = take_word("NOT");
    if (!take_word("NULL")) return add_with_constant(*operand, negated ? below | above | null : at);
    rule_.push_back({*operand, negated ? not_null : null});
    return true;
  }

  /// What follows the opening bracket of (x > 1) or (x > 1 OR x IS NULL).
  bool bracket() {
    const size_t first = rule_.size();
    if (!comparison()) return false;
    if (take_word("OR")) {
      const std::optional<Operand> again = take_operand();
      const Operand& operand = rule_[first].operand;
      if (!again || !same_name(again->name, operand.name) || again->from_data != operand.from_data) return false;
      if (!take_word("IS") || !take_word("NULL")) return false;
      for (size_t part = first; part < rule_.size(); ++part) rule_[part].accepts |= null;
    }
    return take_mark(")");
  }

  /// It starts with `word_`.
  std::string_view rest_;
  std::string_view word_;
  Rule rule_;
};

}  // namespace

std::optional<Rule> parse_rule(std::string_view sql) { return RuleParser(sql).parse(); }

}  // namespace rsmap::boosting
