#include "parse/options.hpp"

#include <charconv>
#include <cmath>

#include "support/mistake.hpp"

namespace rsmap {
namespace {

bool is_whole(double number) { return number == std::floor(number) && std::abs(number) < 0x1p63; }

}  // namespace

double number_of(const Node& number) {
  const std::string_view digits = std::string_view(number.words).substr(number.words.rfind(' ') + 1);
  double value = 0;
  const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (parsed.ec != std::errc() || parsed.ptr != digits.data() + digits.size()) {
    fail_at(number.text, "{} is not a finite decimal number", number.text);
  }
  return number.has("-") ? -value : value;
}

Options::Options(const Node& owner, const Names& valid) {
  const Node* list = owner.find(Kind::option_list);
  if (!list) return;
  for (const Node& option : list->children) {
    const Node& name = option.children[0];
    if (find_name(valid, name.content()) < 0) {
      fail_at(name.text, "no such option: {}{}", name.content(),
              valid.empty() ? "; none is taken here" : did_you_mean(name.content(), valid));
    }
    if (!values_.emplace(lower(name.content()), &option.children[1]).second) {
      fail_at(name.text, "the option {} is given twice", name.content());
    }
  }
}

const Node* Options::find(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : found->second;
}

std::optional<double> Options::number(std::string_view name, double least, double most) const {
  const Node* value = find(name);
  if (!value) return std::nullopt;
  if (value->kind != Kind::number) fail_at(value->text, "{} takes a number", name);
  const double number = number_of(*value);
  if (number < least) fail_at(value->text, "{} must be at least {}", name, least);
  if (number > most) fail_at(value->text, "{} must be at most {}", name, most);
  return number;
}

std::optional<std::int64_t> Options::integer(std::string_view name, std::int64_t least, std::int64_t most) const {
  const std::optional<double> value = number(name, static_cast<double>(least), static_cast<double>(most));
  if (!value) return std::nullopt;
  if (!is_whole(*value)) fail_at(find(name)->text, "{} takes a whole number", name);
  return static_cast<std::int64_t>(*value);
}

int Options::position(std::string_view name, const Node& value, const Names& choices) {
  const int found = find_name(choices, value.content());
  if (found < 0) {
    fail_at(value.text, "{} is one of {}, not {}{}", name, join(choices), value.text,
            did_you_mean_if_close(value.content(), choices));
  }
  return found;
}

std::map<std::string, Value> Options::values() const {
  std::map<std::string, Value> result;
  for (const auto& [name, value] : values_) {
    if (value->kind != Kind::number) {
      result[name] = value->content();
    } else if (const double number = number_of(*value); is_whole(number)) {
      result[name] = static_cast<std::int64_t>(number);
    } else {
      result[name] = number;
    }
  }
  return result;
}

}  // namespace rsmap
