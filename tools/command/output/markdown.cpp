#include "output/grid.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

/// Text stays text: it ends no cell, and starts no emphasis, link or tag. An underscore within a word is harmless.
void escape_marks(std::string& text) {
  const auto is_letter = [&](size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
  };
  for (size_t at = 0; (at = text.find_first_of("\\|`*_[<&~", at)) != std::string::npos; ++at) {
    if (text[at] != '_' || !is_letter(at - 1) || !is_letter(at + 1)) text.insert(at++, 1, '\\');
  }
}

}  // namespace

void print_markdown(Statement& statement, bool has_row, const PrintSettings& settings) {
  Grid grid(statement, has_row, settings, 0);
  const Terminal terminal = output_terminal();
  std::string header = "|";
  std::string rule = "|";
  for (GridColumn& column : grid.columns) {
    escape_marks(column.name);
    for (GridCell& cell : column.cells) escape_marks(cell.text);
    column.measure();
    column.append(header, column.name, Ink::plain, terminal);
    header += '|';
    rule += std::string(column.width + 1, '-') + (column.has_text ? "-|" : ":|");
  }
  write_output(header + '\n' + rule + '\n');
  for (size_t row = 0; row < grid.size(); ++row) {
    std::string line = "|";
    for (const GridColumn& column : grid.columns) {
      column.append(line, column.cells[row].text, Ink::plain, terminal);
      line += '|';
    }
    write_output(line += '\n');
  }
}

}  // namespace rsmap::command
