#include <fmt/core.h>

#include "interruption.hpp"
#include "output/fit.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

class Box {
 public:
  Box(const Grid& grid, const Terminal& terminal)
      : grid_(grid), terminal_(terminal), bar_(terminal.paint(Ink::faint, "│")) {}

  void print() {
    print_rule("┌", "┬", "┐");
    print_row([&](const GridColumn& column) { column.append(line_, column.name, Ink::bold, terminal_); });
    print_rule("├", "┼", "┤");
    for (size_t row = 0; row < grid_.size(); ++row) {
      stop_if_interrupted();
      print_row([&](const GridColumn& column) {
        column.append(line_, column.cells[row].text, column.cells[row].ink, terminal_);
      });
      if (grid_.rows_left_out == 0 || row + 1 != (grid_.size() + 1) / 2) continue;
      print_row([&](const GridColumn& column) { column.append(line_, "⋮", Ink::faint, terminal_); });
    }
    print_rule("└", "┴", "┘");
  }

 private:
  void print_rule(std::string line, std::string_view joint, std::string_view end) const {
    for (const GridColumn& column : grid_.columns) {
      line += repeat("─", column.width + 2);
      line += &column == &grid_.columns.back() ? end : joint;
    }
    write_output(terminal_.paint(Ink::faint, line) + '\n');
  }

  template <class AppendCell>
  void print_row(const AppendCell& append_cell) {
    line_ = bar_;
    for (const GridColumn& column : grid_.columns) {
      append_cell(column);
      line_ += bar_;
    }
    write_output(line_ += '\n');
  }

  const Grid& grid_;
  const Terminal& terminal_;
  std::string bar_;
  std::string line_;
};

/// Whether it is one row, such as INFER's summary, that would lose columns.
bool needs_turning(const Grid& grid, const PrintSettings& settings) {
  const size_t width = settings.max_width.value_or(output_terminal().width);
  if (width == 0 || grid.size() + grid.rows_left_out != 1) return false;
  std::vector<GridColumn> trial = grid.columns;
  for (GridColumn& column : trial) column.measure();
  return fit_columns(trial, width) > 0;
}

Grid turned(const Grid& row) {
  Grid grid({"column", "value"});
  for (const GridColumn& column : row.columns) {
    grid.columns[0].cells.emplace_back(column.name, PrintSettings());
    grid.columns[1].cells.push_back(column.cells[0]);
  }
  return grid;
}

}  // namespace

void print_box(Grid grid, const PrintSettings& settings) {
  const Terminal terminal = output_terminal();
  const size_t column_count = grid.columns.size();
  for (GridColumn& column : grid.columns) column.measure();
  const size_t width = settings.max_width.value_or(terminal.width);
  const size_t dropped = width > 0 ? fit_columns(grid.columns, width) : 0;
  Box(grid, terminal).print();
  const auto note = [&](size_t shown, size_t count, std::string_view what, std::string_view remedy) {
    if (shown == count) return;
    write_output(terminal.paint(Ink::faint, fmt::format("{} of {} {}; {} shows all", shown, count, what, remedy)) +
                 '\n');
  };
  note(grid.size(), grid.size() + grid.rows_left_out, "rows", ".maxrows 0");
  note(column_count - dropped, column_count, "columns", ".mode line");
}

void print_table(Statement& statement, bool has_row, const PrintSettings& settings) {
  constexpr size_t rows_on_a_terminal = 40;
  const size_t max_rows = settings.max_rows.value_or(output_terminal().is_terminal ? rows_on_a_terminal : 0);
  Grid grid(statement, has_row, settings, max_rows);
  print_box(needs_turning(grid, settings) ? turned(grid) : std::move(grid), settings);
}

}  // namespace rsmap::command
