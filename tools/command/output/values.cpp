#include "output/values.hpp"

#include <fmt/compile.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <cmath>

namespace rsmap::command {
namespace {

std::string escaped(std::string_view text, std::string_view kept) {
  if (std::all_of(text.begin(), text.end(), [](char byte) { return byte >= ' ' && byte <= '~'; })) {
    return std::string(text);
  }
  const std::string valid = valid_utf8(text);
  std::string result;
  for (auto rest = valid.begin(); rest != valid.end();) {
    const auto begin = rest;
    const std::uint32_t character = utf8::unchecked::next(rest);
    const bool is_control = character < ' ' || (character >= 0x7F && character < 0xA0);
    if (!is_control || kept.find(*begin) != std::string_view::npos) {
      result.append(begin, rest);
    } else if (const size_t named = std::string_view("\t\n\r").find(*begin); named != std::string_view::npos) {
      result += {'\\', "tnr"[named]};
    } else {
      result += fmt::format("\\x{:02X}", character);
    }
  }
  return result;
}

}  // namespace

void append_value(std::string& out, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    const fmt::format_int digits(*integer);
    out.append(digits.data(), digits.size());
  } else if (const auto* real = std::get_if<double>(&value)) {
    if (std::isinf(*real)) {
      out += *real > 0 ? "Inf" : "-Inf";
    } else {
      out += with_decimal_point(fmt::format(FMT_COMPILE("{}"), *real));
    }
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    out += *text;
  } else if (const auto* blob = std::get_if<Blob>(&value)) {
    constexpr std::string_view digits = "0123456789ABCDEF";
    for (const unsigned char byte : *blob) out += {digits[byte / 16], digits[byte % 16]};
  }
}

std::string brief(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.4g}", *real);
  std::string text;
  append_value(text, value);
  return printable(text);
}

std::string valid_utf8(std::string_view text) {
  std::string result;
  for (auto rest = text.begin();; ++rest) {
    const auto invalid = utf8::find_invalid(rest, text.end());
    result.append(rest, invalid);
    if (invalid == text.end()) return result;
    result += "\uFFFD";
    rest = invalid;
  }
}

std::string printable(std::string_view text) { return escaped(text, ""); }

std::string printable_lines(std::string_view text) {
  std::string lines(text);
  std::erase(lines, '\r');
  return escaped(lines, "\n\t");
}

std::string with_decimal_point(std::string digits) {
  if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
  return digits;
}

}  // namespace rsmap::command
