#include "output/formats.hpp"
#include "output/values.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

/// The empty string is quoted to tell it from NULL, and white space because readers trim it.
void append_text(std::string& line, std::string_view text) {
  if (!text.empty() && text.find_first_of(",\"\r\n\t") == std::string_view::npos && text.front() != ' ' &&
      text.back() != ' ') {
    line += text;
    return;
  }
  line += '"';
  for (const char byte : text) line.append(byte == '"' ? 2 : 1, byte);
  line += '"';
}

void end_line(std::string& line) {
  line.back() = '\n';
  write_output(line);
  line.clear();
}

}  // namespace

void print_csv(Statement& statement, bool has_row) {
  const Names columns = statement.columns();
  std::string line;
  for (const std::string& name : columns) {
    append_text(line, name);
    line += ',';
  }
  end_line(line);
  for (; has_row; has_row = statement.step()) {
    for (size_t column = 0; column < columns.size(); ++column) {
      const Value value = statement.value(static_cast<int>(column));
      if (const auto* text = std::get_if<std::string>(&value)) {
        append_text(line, *text);
      } else {
        append_value(line, value);
      }
      line += ',';
    }
    end_line(line);
  }
}

}  // namespace rsmap::command
