#include "json.hpp"

#include <fmt/core.h>

#include "sql/quote.hpp"

namespace rsmap::extension {
namespace {

void add_text(std::string& json, std::string_view text) {
  json += '"';
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') {
      json += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      json.append(letter == '"' || letter == '\\' ? 1 : 0, '\\') += letter;
    }
  }
  json += '"';
}

// SQLite's json_object() would round a REAL to 15 digits.
void add_value(std::string& json, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return add_text(json, *text);
  if (std::holds_alternative<Blob>(value)) return add_text(json, unquote(literal(value).substr(1)));
  json += std::holds_alternative<std::nullptr_t>(value) ? "null" : literal(value);
}

}  // namespace

std::string rows_as_json(const Result& result) {
  std::string json = "[";
  for (const std::vector<Value>& row : result.rows) {
    json += json.size() > 1 ? ",{" : "{";
    for (size_t column = 0; column < row.size(); ++column) {
      if (column > 0) json += ',';
      add_text(json, result.columns[column]);
      add_value(json += ':', row[column]);
    }
    json += '}';
  }
  return json + ']';
}

}  // namespace rsmap::extension
