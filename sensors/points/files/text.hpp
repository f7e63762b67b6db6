#pragma once

#include "points/files/builder.hpp"

namespace rsmap::sensors {

/// The lines of a text that hold anything, as words. Spaces, tabs, commas or semicolons part them.
class WordLines {
 public:
  explicit WordLines(std::string_view text);

  /// Returns false at the end.
  bool next();
  /// Less any mark of a comment, which is # or //.
  [[nodiscard]] const std::vector<std::string_view>& words() const { return words_; }
  /// The line from its word of this index on.
  [[nodiscard]] std::string_view from_word(size_t index) const { return {words_[index].begin(), words_.back().end()}; }
  [[nodiscard]] bool is_comment() const { return is_comment_; }
  /// All that follows the line.
  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  void split(std::string_view line);

  std::string_view rest_;
  std::vector<std::string_view> words_;
  size_t number_ = 0;
  bool is_comment_ = false;
};

/// Adds a point for each of the remaining lines. The builder has its columns.
void read_rows(WordLines& lines, CloudBuilder& builder);

/// Without `columns`, the text's header names them, or else their number does.
void read_xyz(std::string_view text, std::vector<std::string> columns, CloudBuilder& builder);

}  // namespace rsmap::sensors
