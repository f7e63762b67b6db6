#include "regression/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "output/values.hpp"
#include "regression/numbers.hpp"

namespace rsmap::command {
namespace {

/// A value as a regression file writes it.
std::string written(const Value& value) {
  if (std::holds_alternative<std::nullptr_t>(value)) return "NULL";
  std::string text;
  append_value(text, value);
  return text.empty() ? "(empty)" : printable(text);
}

bool matches(char type, const std::string& expected, const Value& actual, double tolerance) {
  if (type == 't' || std::holds_alternative<std::nullptr_t>(actual)) return trim(expected) == trim(written(actual));
  const auto* integer = std::get_if<std::int64_t>(&actual);
  const auto* real = std::get_if<double>(&actual);
  if (type == 'i' && integer) return parse_number<std::int64_t>(expected) == *integer;
  const auto wanted = parse_number<double>(expected);
  if (!wanted || (!integer && !real)) return false;
  const double got = real ? *real : static_cast<double>(*integer);
  if (type == 'i') return got == *wanted && got == std::trunc(got);
  return std::isinf(*wanted) ? got == *wanted : std::abs(got - *wanted) <= tolerance * std::max(1.0, std::abs(*wanted));
}

bool row_matches(const Record& record, const std::string& expected, const std::vector<Value>& actual) {
  const Names values = split_row(expected);
  for (size_t column = 0; column < values.size(); ++column) {
    if (!matches(record.argument[column], values[column], actual[column], record.tolerance)) return false;
  }
  return true;
}

/// Text in a column of numbers is quoted, or the difference would be invisible.
std::string written_row(const std::string& types, const std::vector<Value>& row) {
  Names values;
  for (const Value& value : row) {
    const bool misplaced = types[values.size()] != 't' && std::holds_alternative<std::string>(value);
    values.push_back(misplaced ? "'" + written(value) + "'" : written(value));
  }
  return join(values, "\t");
}

/// The message less its position and the SQL that it echoes above a caret, which only repeat the test file.
std::string message_proper(const std::string& message, const std::string& file) {
  Names lines;
  std::istringstream stream(message);
  for (std::string line; std::getline(stream, line);) {
    if (lines.size() > 1 && line.ends_with('^') && line.find_first_not_of(" ^") == std::string::npos) {
      lines.pop_back();
    } else {
      lines.push_back(line.starts_with(file + ':') ? line.substr(line.find(": ", file.size()) + 1) : line);
    }
  }
  return join(lines, "\n");
}

}  // namespace

std::string compare_rows(const Record& record, const Result& actual) {
  constexpr size_t most_shown = 20;
  if (actual.columns.size() != record.argument.size()) {
    return fmt::format("expected {} columns, got {}", record.argument.size(), actual.columns.size());
  }
  const Names& expected = record.expected;
  std::string diff;
  size_t differences = 0;
  for (size_t row = 0; row < std::max(expected.size(), actual.rows.size()); ++row) {
    const bool wanted = row < expected.size();
    const bool got = row < actual.rows.size();
    if (wanted && got && row_matches(record, expected[row], actual.rows[row])) continue;
    if (++differences > most_shown) continue;
    diff += fmt::format("\n  row {}\n    expected: {}\n    actual:   {}", row + 1, wanted ? expected[row] : "(no row)",
                        got ? written_row(record.argument, actual.rows[row]) : "(no row)");
  }
  if (differences == 0) return "";
  if (differences > most_shown) diff += fmt::format("\n  and {} more", differences - most_shown);
  return fmt::format("wrong result (rows expected: {}, returned: {}){}", expected.size(), actual.rows.size(), diff);
}

std::string compare_error(const Record& record, const std::string& message, const std::string& file) {
  const std::string proper = lower(message_proper(message, file));
  for (const std::string& part : record.expected) {
    if (proper.find(lower(trim(part))) != std::string::npos) continue;
    return fmt::format("wrong error\n  expected: {}\n  actual:   {}", part, message);
  }
  return "";
}

}  // namespace rsmap::command
