#pragma once

#include <span>

#include "sql/connection.hpp"

namespace rsmap {

using Arguments = std::span<sqlite3_value*>;

inline bool is_null(sqlite3_value* value) { return sqlite3_value_type(value) == SQLITE_NULL; }
std::string_view bytes_of(sqlite3_value* value);

/// A number, or text that spells one. Anything else is an error that calls the argument `role`.
double number_argument(sqlite3_value* value, std::string_view role);
/// The same, and infinity is an error too.
double finite_argument(sqlite3_value* value, std::string_view role);

/// A value as a message shows it: a literal, cut short if it is long.
std::string describe(const Value& value);

}  // namespace rsmap
