#pragma once

#include <string_view>
#include <vector>

namespace rsmap::command {

/// A run of statements, or the line of one dot command.
struct Piece {
  std::string_view text;
  /// Counted from 1.
  int line;
  bool is_command;
};

/// A line is a dot command if it begins with a dot and a letter, and no statement, string or comment is open.
std::vector<Piece> split_into_pieces(std::string_view text);

/// Whether the text leaves no statement, string or comment open.
bool is_finished(std::string_view text);

}  // namespace rsmap::command
