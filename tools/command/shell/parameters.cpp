#include "shell/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "numbers.hpp"
#include "sql/quote.hpp"
#include "sql/words.hpp"

namespace rsmap::command {
namespace {

std::string without_mark(std::string_view name) {
  return std::string(name.substr(name.find_first_of(":@$") == 0 ? 1 : 0));
}

}  // namespace

Value typed_value(std::string_view text) {
  if (text == "NULL") return nullptr;
  if (text.starts_with('\'') && literal(unquote(text)) == text) return unquote(text);
  // Digits that a number would not keep, as in 007 or a very long code, stay text.
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const bool is_padded = digits.size() > 1 && digits[0] == '0' && digits[1] != '.';
  if (!is_padded && text.find_first_not_of("0123456789.eE+-") == std::string_view::npos) {
    if (const auto integer = parse_number<std::int64_t>(text)) return *integer;
    const auto real = parse_number<double>(text);
    if (real && text.find_first_of(".eE") != std::string_view::npos) return *real;
  }
  return std::string(text);
}

bool NamedParameters::is_name(std::string_view name) {
  const std::string bare = without_mark(name);
  return !bare.empty() && std::all_of(bare.begin(), bare.end(), is_word_byte);
}

void NamedParameters::set(std::string_view name, Value value) {
  if (!is_name(name)) throw Error(fmt::format("'{}' cannot name a parameter: use letters, digits and _", name));
  values_[without_mark(name)] = std::move(value);
}

bool NamedParameters::has(std::string_view name) const { return values_.contains(without_mark(name)); }

void NamedParameters::unset(std::string_view name) { values_.erase(without_mark(name)); }

void NamedParameters::bind(Statement& statement) {
  for (int index = 1; index <= statement.parameter_count(); ++index) {
    const std::string written = statement.parameter_name(index);
    if (written.empty() || written[0] == '?') throw Error("a ? has no value here: give it a name, such as :floor");
    const std::string name = without_mark(written);
    const auto found = values_.find(name);
    if (found == values_.end()) {
      Names known;
      for (const auto& entry : values_) known.push_back(entry.first);
      throw Error(
          fmt::format("the parameter {0} has no value: give it --param {1}=VALUE, or .parameter set {1} VALUE{2}",
                      written, name, did_you_mean_if_close(name, known)));
    }
    statement.bind(index, found->second);
    used_.insert(name);
  }
}

Names NamedParameters::unused() const {
  Names names;
  for (const auto& entry : values_) {
    if (!used_.contains(entry.first)) names.push_back(entry.first);
  }
  return names;
}

}  // namespace rsmap::command
