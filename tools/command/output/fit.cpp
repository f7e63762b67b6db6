#include "output/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "output/values.hpp"

namespace rsmap::command {
namespace {

/// A rule and two spaces.
constexpr size_t frame = 3;
constexpr size_t narrowest_text = 12;

size_t box_width(const std::vector<GridColumn>& columns) {
  size_t width = 1;
  for (const GridColumn& column : columns) width += column.width + frame;
  return width;
}

void round_reals(GridColumn& column) {
  for (GridCell& cell : column.cells) {
    if (cell.type != GridCell::Type::real) continue;
    const double number = std::strtod(cell.text.c_str(), nullptr);
    // Whole digits are kept: they may be a time or a count.
    const bool is_large = std::abs(number) >= 1e3 && std::abs(number) < 1e15;
    std::string rounded = is_large ? fmt::format("{:.1f}", number) : with_decimal_point(fmt::format("{:.4g}", number));
    if (rounded.size() < cell.text.size()) cell.text = std::move(rounded);
  }
  column.measure();
}

/// A number that was cut short would read as another number.
size_t least_width(const GridColumn& column) {
  size_t least = std::min(column.width, narrowest_text);
  for (const GridCell& cell : column.cells) {
    if (cell.type == GridCell::Type::integer || cell.type == GridCell::Type::real)
      least = std::max(least, cell.text.size());
  }
  return least;
}

/// Keeps columns from either end in turn, while they fit at their narrowest.
size_t drop_middle(std::vector<GridColumn>& columns, size_t width) {
  size_t needed = 1;
  for (const GridColumn& column : columns) needed += least_width(column) + frame;
  if (needed <= width || columns.size() == 1) return 0;
  size_t first = 1;
  size_t end = columns.size();
  for (size_t used = 1 + least_width(columns[0]) + frame + 1 + frame; first < end;) {
    const bool from_left = first <= columns.size() - end;
    used += least_width(columns[from_left ? first : end - 1]) + frame;
    if (used > width) break;
    from_left ? ++first : --end;
  }
  GridCell dots(std::string("…"), {});
  dots.ink = Ink::faint;
  columns[first] = {dots.text, std::vector(columns[0].cells.size(), dots), 1};
  columns.erase(columns.begin() + first + 1, columns.begin() + end);
  return end - first;
}

}  // namespace

size_t fit_columns(std::vector<GridColumn>& columns, size_t width) {
  if (box_width(columns) <= width) return 0;
  for (GridColumn& column : columns) round_reals(column);
  const size_t dropped = drop_middle(columns, width);
  std::vector<size_t> wanted;
  for (GridColumn& column : columns) {
    wanted.push_back(column.width);
    column.width = least_width(column);
  }
  // What is left over goes round, a cell at a time.
  size_t spare = width - std::min(width, box_width(columns));
  for (size_t before = spare + 1; spare < before;) {
    before = spare;
    for (size_t i = 0; i < columns.size() && spare > 0; ++i) {
      if (columns[i].width == wanted[i]) continue;
      ++columns[i].width;
      --spare;
    }
  }
  return dropped;
}

}  // namespace rsmap::command
