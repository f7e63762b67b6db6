#pragma once

#include "output/formats.hpp"
#include "terminal.hpp"

// Rows as text, for the formats that are meant to be read.
namespace rsmap::command {

struct GridCell {
  enum class Type : unsigned char { text, integer, real, null };

  /// Rounds a real and abridges a BLOB.
  GridCell(const Value& value, const PrintSettings& settings);

  std::string text;
  Type type = Type::text;
  Ink ink = Ink::plain;
};

struct GridColumn {
  std::string name;
  std::vector<GridCell> cells;
  size_t width = 0;
  /// If not, it is aligned on the right.
  bool has_text = false;

  /// Sets `width` and `has_text`.
  void measure();
  /// Appends the text, padded to the column's width, between two spaces.
  void append(std::string& line, std::string_view text, Ink ink, const Terminal& terminal) const;
};

struct Grid {
  explicit Grid(const Names& names);
  /// Reads every row. Of more than `max_rows`, unless that is 0, it keeps the first and the last.
  Grid(Statement& statement, bool has_row, const PrintSettings& settings, size_t max_rows);

  [[nodiscard]] size_t size() const { return columns[0].cells.size(); }

  std::vector<GridColumn> columns;
  /// They belong after the first (size() + 1) / 2.
  size_t rows_left_out = 0;
};

/// Draws it in a box no wider than the settings, or the terminal, allow.
void print_box(Grid grid, const PrintSettings& settings);

}  // namespace rsmap::command
