#include "sql/quote.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>

namespace rsmap {
namespace {

std::string enclose(std::string_view text, char mark) {
  std::string result(1, mark);
  for (const char letter : text) result.append(letter == mark ? 2 : 1, letter);
  return result + mark;
}

std::string real_literal(double number) {
  if (std::isinf(number)) return number > 0 ? "9e999" : "-9e999";
  const std::string digits = fmt::format("{}", number);
  return digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
}

}  // namespace

std::string quote_name(std::string_view name) { return enclose(name, '`'); }

std::string quote_names(const Names& names) {
  Names quoted;
  for (const std::string& name : names) quoted.push_back(quote_name(name));
  return join(quoted);
}

std::string readable_name(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
  const auto continues_name = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); };
  const bool plain = !name.empty() && is_letter(name[0]) && std::all_of(name.begin(), name.end(), continues_name) &&
                     sqlite3_keyword_check(name.data(), static_cast<int>(name.size())) == 0;
  return plain ? std::string(name) : enclose(name, '"');
}

std::string literal(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value)) return real_literal(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return enclose(*text, '\'');
  if (const auto* blob = std::get_if<Blob>(&value)) {
    std::string digits;
    for (const unsigned char byte : *blob) digits += fmt::format("{:02x}", byte);
    return "x'" + digits + "'";
  }
  return "NULL";
}

std::string unquote(std::string_view token) {
  if (token.size() < 2 || std::string_view("'\"`[").find(token[0]) == std::string_view::npos) return std::string(token);
  std::string result;
  for (size_t i = 1; i + 1 < token.size(); ++i) {
    result += token[i];
    if (token[i] == token[0] && token[0] != '[') ++i;
  }
  return result;
}

}  // namespace rsmap
