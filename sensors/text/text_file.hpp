#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace rsmap::sensors {

/// A line that is neither blank nor a comment, without space at its ends.
struct TextLine {
  std::string text;
  /// As "file:7", to begin an error with.
  std::string place;

  /// Split at spaces, tabs and any of `separators`.
  [[nodiscard]] std::vector<std::string> words(std::string_view separators = ",") const;
  /// Throws unless the word is a finite number.
  [[nodiscard]] double number(std::string_view word) const;
  /// All its words, likewise.
  [[nodiscard]] std::vector<double> numbers() const;
};

/// Reads a small file, which may be gzipped, with any line ends, and without its byte order mark.
std::string read_text_file(const std::filesystem::path& path);
/// Comments begin with #.
std::vector<TextLine> read_text_lines(const std::filesystem::path& path);

std::optional<double> finite_number(std::string_view word);

}  // namespace rsmap::sensors
