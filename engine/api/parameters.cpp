#include "api/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "sql/quote.hpp"
#include "sql/words.hpp"
#include "support/mistake.hpp"

namespace rsmap {
namespace {

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

/// The parameter that begins with `word`, or nothing.
std::string_view parameter_at(std::string_view word, std::string_view text) {
  const std::string_view rest = after(word, text);
  if (word == "?") return {word.data(), 1 + std::min(rest.find_first_not_of("0123456789"), rest.size())};
  if (word[0] == '$') return word.size() > 1 ? word : std::string_view();
  if (word != ":" && word != "@") return {};
  const std::string_view name = first_word(rest);
  const bool follows = !name.empty() && name.data() == rest.data() && is_word_byte(name[0]);
  return follows ? std::string_view(word.data(), 1 + name.size()) : std::string_view();
}

std::string exact_literal(const Connection& connection, const Value& value, std::string_view token) {
  if (const auto* text = std::get_if<std::string>(&value); text && text->find('\0') != std::string::npos)
    fail_at(token, "the text for {} has a zero byte, which only plain SQL takes", token);
  const auto* real = std::get_if<double>(&value);
  if (real && std::isnan(*real)) return "NULL";
  std::string shortest = literal(value);
  // SQLite does not always round a decimal to the nearest double.
  if (!real || connection.prepare("SELECT 1 WHERE CAST(? AS REAL) = ?").with({shortest, value}).step()) return shortest;
  return fmt::format("{:.18e}", *real);
}

}  // namespace

ParameterisedText::ParameterisedText(std::string_view text) : text_(text) {
  for (std::string_view word = first_word(text); !word.empty(); word = first_word(after(word, text))) {
    if (const std::string_view token = parameter_at(word, text); !token.empty()) add_use(word = token);
  }
}

void ParameterisedText::add_use(std::string_view token) {
  constexpr size_t most_parameters = 32766;
  const auto same = std::find_if(parameters_.begin(), parameters_.end(),
                                 [&](const Parameter& parameter) { return parameter.name == token; });
  size_t number = same - parameters_.begin() + 1;
  const bool is_numbered = token[0] == '?' && token.size() > 1;
  if (is_numbered && std::from_chars(&token[1], token.data() + token.size(), number).ec != std::errc()) number = 0;
  if (number < 1 || number > most_parameters) fail_at(token, "parameters count from 1 to {}", most_parameters);
  parameters_.resize(std::max(number, parameters_.size()));
  if (token != "?" && parameters_[number - 1].name.empty()) parameters_[number - 1].name = token;
  uses_.push_back({token, number - 1});
}

std::string_view ParameterisedText::fill(const Connection& connection) {
  if (uses_.empty()) return text_;
  filled_.clear();
  std::string_view rest = text_;
  for (Use& use : uses_) {
    const std::optional<Value>& value = parameters_[use.parameter].value;
    if (!value) fail_at(use.token, "the parameter {} has no value", use.token);
    filled_.append(rest.data(), use.token.data());
    rest = after(use.token, text_);
    // Spaces keep a literal from joining its neighbours: `x-?` must not become the comment `x--1`.
    use.begin = filled_.size();
    if (!filled_.empty() && !is_one_of(filled_.back(), " \n(")) filled_ += ' ';
    filled_ += exact_literal(connection, *value, use.token);
    if (!rest.empty() && !is_one_of(rest[0], " \n),")) filled_ += ' ';
    use.end = filled_.size();
  }
  return filled_.append(rest);
}

std::string_view ParameterisedText::origin(std::string_view where) const {
  if (!lies_within(where, filled_)) return where;
  const size_t offset = where.data() - filled_.data();
  const char* begin = text_.data() + offset;
  for (const Use& use : uses_) {
    if (offset >= use.begin && offset < use.end) return use.token;
    if (offset >= use.end) begin = after(use.token, text_).data() + (offset - use.end);
  }
  return text_.substr(begin - text_.data(), where.size());
}

}  // namespace rsmap
