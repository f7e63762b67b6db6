#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <cwchar>

#include "output/formats.hpp"
#include "output/values.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

/// Terminal cells taken by valid UTF-8: two for a wide character, none for a combining mark.
size_t display_width(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; })) return text.size();
  static const auto utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto previous = uselocale(utf8_locale);
  size_t width = 0;
  for (auto rest = text.begin(); rest != text.end();) {
    width += std::abs(wcwidth(static_cast<wchar_t>(utf8::unchecked::next(rest))));  // -1, for unknown, counts as 1
  }
  uselocale(previous);
  return width;
}

/// Tables are for reading, so they round reals and abridge BLOBs.
std::string cell_text(const Value& value) {
  constexpr size_t longest_blob = 16;
  if (std::holds_alternative<std::nullptr_t>(value)) return "NULL";
  if (const auto* text = std::get_if<std::string>(&value)) return printable(*text);
  if (const auto* real = std::get_if<double>(&value); real && std::isfinite(*real)) {
    return with_decimal_point(fmt::format("{:.15g}", *real));
  }
  const auto* blob = std::get_if<Blob>(&value);
  if (blob && blob->size() > longest_blob) return fmt::format("<BLOB of {} bytes>", blob->size());
  std::string text;
  append_value(text, value);
  return blob ? "x'" + text + "'" : text;
}

struct Column {
  /// The header, then a cell for each row.
  Names cells;
  size_t width = 0;
  bool has_text = false;

  void add(std::string cell) {
    width = std::max(width, display_width(cell));
    cells.push_back(std::move(cell));
  }
};

void print_rule(const std::vector<Column>& columns, std::string line, std::string_view joint, std::string_view end) {
  for (const Column& column : columns) {
    for (size_t i = 0; i < column.width + 2; ++i) line += "─";
    line += &column == &columns.back() ? end : joint;
  }
  write_output(line + '\n');
}

void print_row(const std::vector<Column>& columns, size_t row) {
  std::string line;
  for (const Column& column : columns) {
    const std::string& cell = column.cells[row];
    const size_t padding = column.width - display_width(cell);
    line.append("│ ").append(column.has_text ? 0 : padding, ' ');
    line.append(cell).append(column.has_text ? padding + 1 : 1, ' ');
  }
  write_output(line += "│\n");
}

}  // namespace

void print_table(Statement& statement, bool has_row) {
  std::vector<Column> columns;
  for (const std::string& name : statement.columns()) columns.emplace_back().add(printable(name));
  for (; has_row; has_row = statement.step()) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const Value value = statement.value(static_cast<int>(i));
      columns[i].has_text |= std::holds_alternative<std::string>(value) || std::holds_alternative<Blob>(value);
      columns[i].add(cell_text(value));
    }
  }
  print_rule(columns, "┌", "┬", "┐");
  print_row(columns, 0);
  print_rule(columns, "├", "┼", "┤");
  for (size_t row = 1; row < columns.front().cells.size(); ++row) print_row(columns, row);
  print_rule(columns, "└", "┴", "┘");
}

}  // namespace rsmap::command
