#pragma once

#include <functional>
#include <optional>

#include "prompt/completion.hpp"
#include "prompt/history.hpp"
#include "terminal.hpp"

namespace rsmap::command {

/// Edits a whole statement at a time on the terminal, however many lines it has.
class LineEditor {
 public:
  using Completer = std::function<Completion(std::string_view text, size_t cursor)>;

  explicit LineEditor(Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  /// Finished statements or a dot command; nothing at the end of input. Ctrl-C drops what has been typed.
  std::optional<std::string> read(bool in_transaction);

 private:
  /// Each gives one of libedit's CC_ codes.
  using Action = int (LineEditor::*)();
  template <Action action>
  void bind(const wchar_t* name, std::initializer_list<const char*> keys);

  int enter();
  int break_line();
  int tab();
  int up();
  int down();
  int left();
  int right();
  int home();
  int end();
  int backspace();
  int kill_line();
  int cancel();

  [[nodiscard]] std::wstring_view buffer() const;
  [[nodiscard]] size_t cursor() const;
  /// Of the line that holds that place; it begins after its margin.
  [[nodiscard]] size_t line_begin(size_t place) const;
  [[nodiscard]] size_t line_end(size_t place) const;
  int move_to(size_t place);
  int move_to_line(size_t place);
  /// Has one of libedit's own commands finish the job.
  int hand_over(const char* keys);
  void list(const Names& choices);

  Completer completer_;
  /// Where the editing shows: the terminal, even if the results go to a file.
  std::FILE* screen_;
  TypedHistory history_;
  EditLine* editor_;
  std::string prompt_;
  bool is_cancelled_ = false;
  /// Set while the cursor visits the end of the buffer, to list choices below it.
  std::optional<std::pair<size_t, Names>> listing_;
};

}  // namespace rsmap::command
