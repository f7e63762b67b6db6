#include "output/values.hpp"

#include <fmt/compile.h>
#include <utf8cpp/utf8.h>

#include <cmath>

namespace rsmap::command {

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

std::string printable(std::string_view text) {
  std::string result;
  for (const char byte : valid_utf8(text)) {
    if (const size_t named = std::string_view("\t\n\r").find(byte); named != std::string_view::npos) {
      result += {'\\', "tnr"[named]};
    } else if (static_cast<unsigned char>(byte) < ' ' || byte == '\x7F') {
      result += fmt::format("\\x{:02X}", static_cast<int>(byte));
    } else {
      result += byte;
    }
  }
  return result;
}

std::string with_decimal_point(std::string digits) {
  if (digits.find_first_not_of("-0123456789") == std::string::npos) digits += ".0";
  return digits;
}

}  // namespace rsmap::command
