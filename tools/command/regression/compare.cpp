#include "regression/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "numbers.hpp"
#include "output/values.hpp"
#include "terminal.hpp"

namespace rsmap::command {
namespace {

bool row_matches(const Record& record, const std::string& expected, const std::vector<Value>& actual) {
  const Names values = split_row(expected);
  if (values.size() != actual.size() || values.size() != record.argument.size()) return false;
  for (size_t column = 0; column < values.size(); ++column) {
    if (!value_matches(record.argument[column], values[column], actual[column], record.tolerance)) return false;
  }
  return true;
}

/// Pairs the rows in [begin, size - common_end) of both sides by their longest common subsequence.
void align_middle(const Record& record, const Result& actual, size_t begin, size_t common_end,
                  std::vector<RowPair>& pairs) {
  constexpr size_t most_comparisons = 250000;
  const size_t wanted = record.expected.size() - common_end - begin;
  const size_t got = actual.rows.size() - common_end - begin;
  const auto match = [&](size_t i, size_t j) {
    return i < wanted && j < got && row_matches(record, record.expected[begin + i], actual.rows[begin + j]);
  };
  // Long results are compared by position instead.
  const bool searches = wanted * got <= most_comparisons;
  std::vector<std::vector<int>> longest(searches ? wanted + 1 : 0, std::vector<int>(got + 1));
  for (size_t i = wanted; searches && i-- > 0;) {
    for (size_t j = got; j-- > 0;)
      longest[i][j] = match(i, j) ? longest[i + 1][j + 1] + 1 : std::max(longest[i + 1][j], longest[i][j + 1]);
  }
  for (size_t i = 0, j = 0; i < wanted || j < got;) {
    if (match(i, j)) {
      pairs.push_back({begin + i++, begin + j++});
    } else if (j == got || (i < wanted && (searches ? longest[i + 1][j] >= longest[i][j + 1] : i <= j))) {
      pairs.push_back({begin + i++, std::nullopt});
    } else {
      pairs.push_back({std::nullopt, begin + j++});
    }
  }
}

}  // namespace

std::string written(const Value& value) {
  if (std::holds_alternative<std::nullptr_t>(value)) return "NULL";
  std::string text;
  append_value(text, value);
  if (text.empty()) return "(empty)";
  // Spaces alone would make a blank line, which ends a record.
  return trim(printable(text)).empty() ? repeat("\\x20", text.size()) : printable(text);
}

bool value_matches(char type, const std::string& expected, const Value& actual, double tolerance) {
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

std::vector<RowPair> align_rows(const Record& record, const Result& actual) {
  const size_t wanted = record.expected.size();
  const size_t got = actual.rows.size();
  std::vector<RowPair> pairs;
  size_t begin = 0;
  for (; begin < std::min(wanted, got) && row_matches(record, record.expected[begin], actual.rows[begin]); ++begin)
    pairs.push_back({begin, begin});
  size_t common_end = 0;
  while (begin + common_end < std::min(wanted, got) &&
         row_matches(record, record.expected[wanted - common_end - 1], actual.rows[got - common_end - 1]))
    ++common_end;
  align_middle(record, actual, begin, common_end, pairs);
  for (; common_end > 0; --common_end) pairs.push_back({wanted - common_end, got - common_end});
  return pairs;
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
