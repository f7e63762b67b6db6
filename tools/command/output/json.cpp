#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/formats.hpp"
#include "output/values.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

void append_string(std::string& out, std::string_view text) {
  out += '"';
  for (const char byte : valid_utf8(text)) {
    if (const size_t named = std::string_view("\"\\\t\n\r").find(byte); named != std::string_view::npos) {
      out += {'\\', "\"\\tnr"[named]};
    } else if (static_cast<unsigned char>(byte) < ' ') {
      out += fmt::format("\\u{:04x}", static_cast<int>(byte));
    } else {
      out += byte;
    }
  }
  out += '"';
}

void append_json(std::string& out, const Value& value) {
  const auto* real = std::get_if<double>(&value);
  if (std::holds_alternative<std::nullptr_t>(value)) {
    out += "null";
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    append_string(out, *text);
  } else if (std::holds_alternative<Blob>(value)) {
    out += '"';
    append_value(out, value);
    out += '"';
  } else if (real && std::isinf(*real)) {
    out += *real > 0 ? "9e999" : "-9e999";  // JSON has no infinity, but parsers round this to it
  } else {
    append_value(out, value);
  }
}

/// What comes before each column's value. A repeated name gets a number, or a parser would keep only one of them.
Names member_prefixes(const Names& columns) {
  Names keys;
  Names prefixes;
  for (const std::string& name : columns) {
    std::string key = name;
    for (int n = 1; std::find(keys.begin(), keys.end(), key) != keys.end(); ++n) key = fmt::format("{}:{}", name, n);
    std::string& prefix = prefixes.emplace_back(keys.empty() ? "{" : ",");
    append_string(prefix, key);
    prefix += ':';
    keys.push_back(key);
  }
  return prefixes;
}

}  // namespace

void print_json(Statement& statement, bool has_row, const PrintSettings& /*settings*/) {
  const Names prefixes = member_prefixes(statement.columns());
  write_output("[");
  for (std::string object; has_row; has_row = next_row(statement), object.assign(1, ',')) {
    for (size_t column = 0; column < prefixes.size(); ++column) {
      object += prefixes[column];
      append_json(object, statement.value(static_cast<int>(column)));
    }
    write_output(object += '}');
  }
  write_output("]\n");
}

}  // namespace rsmap::command
