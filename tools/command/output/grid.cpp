#include "output/grid.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "output/values.hpp"

namespace rsmap::command {

GridCell::GridCell(const Value& value, const PrintSettings& settings) {
  constexpr size_t longest_blob = 16;
  if (std::holds_alternative<std::nullptr_t>(value)) {
    text = settings.null_text ? printable(*settings.null_text) : "NULL";
    type = Type::null;
    ink = Ink::faint;
  } else if (const auto* string = std::get_if<std::string>(&value)) {
    text = printable(*string);
  } else if (const auto* real = std::get_if<double>(&value); real && std::isfinite(*real)) {
    // The shortest form is far quicker to find, and mostly short enough.
    constexpr size_t most_digits = 15;
    append_value(text, value);
    if (text.size() > most_digits) text = with_decimal_point(fmt::format(FMT_COMPILE("{:.15g}"), *real));
    type = Type::real;
  } else if (const auto* blob = std::get_if<Blob>(&value)) {
    if (blob->size() <= longest_blob) append_value(text, value);
    text = blob->size() <= longest_blob ? "x'" + text + "'" : fmt::format("<BLOB of {} bytes>", blob->size());
  } else {
    append_value(text, value);
    type = Type::integer;
  }
}

void GridColumn::measure() {
  width = display_width(name);
  for (const GridCell& cell : cells) {
    width = std::max(width, display_width(cell.text));
    has_text = has_text || cell.type == GridCell::Type::text;
  }
}

void GridColumn::append(std::string& line, std::string_view text, Ink ink, const Terminal& terminal) const {
  const size_t needed = display_width(text);
  if (needed > width) return append(line, clip(text, width), ink, terminal);
  line.append(has_text ? 1 : width - needed + 1, ' ');
  if (terminal.has_colour) {
    line += terminal.paint(ink, text);
  } else {
    line += text;
  }
  line.append(has_text ? width - needed + 1 : 1, ' ');
}

Grid::Grid(const Names& names) {
  for (const std::string& name : names) columns.push_back({printable(name)});
}

Grid::Grid(Statement& statement, bool has_row, const PrintSettings& settings, size_t max_rows)
    : Grid(statement.columns()) {
  // The last rows go round in a ring.
  const size_t head = (max_rows + 1) / 2;
  const size_t tail = max_rows - head;
  for (; has_row; has_row = next_row(statement)) {
    const bool is_full = max_rows > 0 && size() == max_rows;
    for (size_t i = 0; i < columns.size() && (!is_full || tail > 0); ++i) {
      GridCell cell(statement.value(static_cast<int>(i)), settings);
      if (is_full) {
        columns[i].cells[head + rows_left_out % tail] = std::move(cell);
      } else {
        columns[i].cells.push_back(std::move(cell));
      }
    }
    if (is_full) ++rows_left_out;
  }
  if (rows_left_out == 0 || tail == 0) return;
  for (GridColumn& column : columns) {
    const auto ring = column.cells.begin() + head;
    std::rotate(ring, ring + rows_left_out % tail, column.cells.end());
  }
}

}  // namespace rsmap::command
