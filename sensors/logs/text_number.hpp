#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace rsmap::sensors {

/// None unless the whole word is a number; "nan" and "inf" are.
inline std::optional<double> number_in_word(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double number = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), number);
  return failure == std::errc() && end == word.data() + word.size() ? std::optional(number) : std::nullopt;
}

}  // namespace rsmap::sensors
