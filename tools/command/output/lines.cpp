#include <algorithm>

#include "output/grid.hpp"
#include "output/values.hpp"
#include "streams.hpp"

namespace rsmap::command {

void print_lines(Statement& statement, bool has_row, const PrintSettings& settings) {
  const Terminal terminal = output_terminal();
  Names names = statement.columns();
  size_t width = 0;
  for (std::string& name : names) width = std::max(width, display_width(name = printable(name)));
  for (std::string& name : names)
    name = repeat(" ", width - display_width(name)) + terminal.paint(Ink::bold, name) + " = ";
  for (std::string record; has_row; has_row = next_row(statement), record.assign(1, '\n')) {
    for (size_t column = 0; column < names.size(); ++column) {
      const Value value = statement.value(static_cast<int>(column));
      const auto* text = std::get_if<std::string>(&value);
      record += names[column];
      for (const char byte : text ? printable_lines(*text) : GridCell(value, settings).text)
        record.append(1, byte).append(byte == '\n' ? width + 3 : 0, ' ');
      record += '\n';
    }
    write_output(record);
  }
}

}  // namespace rsmap::command
