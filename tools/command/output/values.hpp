#pragma once

#include <rsmap/value.hpp>
#include <string>
#include <string_view>

namespace rsmap::command {

/// Appends text as it is, NULL as nothing, a BLOB in hexadecimal, and a number so that it reads back exactly.
void append_value(std::string& out, const Value& value);

/// For a drawing: printable, with NULL as nothing and a real in four digits.
std::string brief(const Value& value);

/// The text, with U+FFFD in place of whatever is not UTF-8.
std::string valid_utf8(std::string_view text);

/// Valid UTF-8 on one line, with control characters escaped so that data cannot steer a terminal.
std::string printable(std::string_view text);
/// The same, but with its line breaks and tabs.
std::string printable_lines(std::string_view text);

/// Marks digits that look like an integer's as a real's: "2" becomes "2.0".
std::string with_decimal_point(std::string digits);

}  // namespace rsmap::command
