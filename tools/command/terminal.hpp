#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace rsmap::command {

enum class Ink { plain, bold, faint, red, green, yellow, cyan };

/// What a stream can show.
struct Terminal {
  explicit Terminal(std::FILE* stream);

  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const;

  bool is_terminal;
  /// Whether it obeys control sequences.
  bool is_smart;
  bool has_colour;
  /// In cells; 0 if it is no terminal.
  size_t width = 0;
};

/// Terminal cells taken by valid UTF-8: two for a wide character, none for a combining mark.
size_t display_width(std::string_view text);
/// The text, or as much of it as fits with an ellipsis.
std::string clip(std::string_view text, size_t width);
std::string repeat(std::string_view text, size_t count);

/// The names in columns, as `ls` sets them.
std::string in_columns(const std::vector<std::string>& names, size_t width);

}  // namespace rsmap::command
