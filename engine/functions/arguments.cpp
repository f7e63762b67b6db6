#include "functions/arguments.hpp"

#include <cmath>

#include "sql/quote.hpp"
#include "support/mistake.hpp"

namespace rsmap {

std::string_view bytes_of(sqlite3_value* value) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, static_cast<size_t>(sqlite3_value_bytes(value))};
}

double number_argument(sqlite3_value* value, std::string_view role) {
  const int type = sqlite3_value_numeric_type(value);
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) {
    fail("{} must be a number, not {}", role, describe(to_value(value)));
  }
  return sqlite3_value_double(value);
}

double finite_argument(sqlite3_value* value, std::string_view role) {
  const double number = number_argument(value, role);
  if (!std::isfinite(number)) fail("{} must be finite, not {}", role, number);
  return number;
}

std::string describe(const Value& value) {
  constexpr size_t longest = 60;
  const std::string text = literal(value);
  return text.size() <= longest ? text : fmt::format("{:.{}}...", text, longest);
}

}  // namespace rsmap
