#pragma once

#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

namespace rsmap::csv {

/// A file's text from some line on.
struct Text {
  std::string_view path;
  std::string_view rest;
  size_t line = 1;

  [[nodiscard]] std::string_view first_line() const { return rest.substr(0, rest.find_first_of("\r\n")); }
  void skip_line();
  /// The message, after the file and the line that it is about.
  [[nodiscard]] std::string at_line(size_t number, std::string_view message) const;
};

/// Splits text into records as RFC 4180 does, with any line ending. Spaces around a cell are dropped unless quoted.
class RecordReader {
 public:
  RecordReader(Text text, char delimiter) : text_(text), delimiter_(delimiter) {}

  /// Reads the next record that has something in it. Returns false at the end of the text.
  bool next();

  /// Valid until next().
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// The number of cells, less the empty ones at the end.
  [[nodiscard]] size_t used_cells() const;
  /// The text from the start of this record, and from its end.
  [[nodiscard]] const Text& from_here() const { return start_; }
  [[nodiscard]] const Text& after_here() const { return text_; }
  [[noreturn]] void fail_here(std::string_view message) const;

 private:
  std::string_view take_cell();
  std::string_view take_quoted_cell();
  void skip_spaces();
  [[nodiscard]] bool ends_cell(char byte) const { return byte == delimiter_ || byte == '\n' || byte == '\r'; }

  Text text_;
  Text start_;
  char delimiter_;
  std::vector<std::string_view> cells_;
  /// Holds the cells that differ from their spelling in the file.
  std::forward_list<std::string> unescaped_;
};

/// A cell as a message shows it: in quotes, and cut short if it is long.
std::string shown(std::string_view cell);

}  // namespace rsmap::csv
