// libedit holds the whole statement in its buffer, line breaks included. It has no prompt for the later lines, so each
// break is followed by a margin, which the cursor skips and the statement loses.
#include "prompt/line_editor.hpp"

#include <fmt/core.h>
#include <langinfo.h>
#include <poll.h>
#include <unistd.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <clocale>

#include "numbers.hpp"
#include "shell/pieces.hpp"

namespace rsmap::command {
namespace {

constexpr std::wstring_view margin = L"     ┆ ";
// Keys that no terminal sends, for handing over.
constexpr const char* accept_keys = "\30\1";
constexpr const char* older_keys = "\30\2";
constexpr const char* newer_keys = "\30\5";
constexpr const char* list_keys = "\30\10";

/// In UTF-8, and without margins, even those pasted from the screen.
std::string statement_in(std::wstring_view typed) {
  std::string text;
  while (!typed.empty()) {
    const bool is_margin = typed.starts_with(margin);
    if (!is_margin) utf8::unchecked::append(typed[0], std::back_inserter(text));
    typed.remove_prefix(is_margin ? margin.size() : 1);
  }
  return text;
}

/// libedit reads characters as the locale says, and SQL is UTF-8 whatever that is.
std::FILE* prepare_screen() {
  if (!std::setlocale(LC_CTYPE, "") || std::string_view(nl_langinfo(CODESET)) != "UTF-8")
    std::setlocale(LC_CTYPE, "C.UTF-8");
  return isatty(STDOUT_FILENO) != 0 ? stdout : stderr;
}

bool has_more_input() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

LineEditor& owner_of(EditLine* editor) {
  void* owner = nullptr;
  el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<LineEditor*>(owner);
}

std::string shared_beginning(const Names& choices) {
  std::string_view shared = choices[0];
  for (const std::string& choice : choices) {
    while (!same_name(shared, std::string_view(choice).substr(0, shared.size()))) shared.remove_suffix(1);
  }
  return {shared.begin(), utf8::find_invalid(shared.begin(), shared.end())};
}

}  // namespace

template <LineEditor::Action action>
void LineEditor::bind(const wchar_t* name, std::initializer_list<const char*> keys) {
  const auto call = [](EditLine* editor, wint_t /*key*/) -> unsigned char { return (owner_of(editor).*action)(); };
  el_wset(editor_, EL_ADDFN, name, name, +call);
  for (const char* key : keys) el_set(editor_, EL_BIND, key, statement_in(name).c_str(), nullptr);
}

LineEditor::LineEditor(Completer completer)
    : completer_(std::move(completer)), screen_(prepare_screen()), editor_(el_init("rsmap", stdin, screen_, stderr)) {
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_SIGNAL, 1);
  el_set(editor_, EL_SAFEREAD, 1);
  el_set(editor_, EL_HIST, history, history_.handle());
  el_set(
      editor_, EL_PROMPT_ESC, +[](EditLine* editor) { return owner_of(editor).prompt_.data(); }, '\1');
  // While a statement is edited, Ctrl-C is a key like any other.
  el_set(editor_, EL_SETTY, "-d", "-intr", nullptr);

  const std::initializer_list<std::pair<const char*, const char*>> built_in{
      {accept_keys, "ed-newline"},  {older_keys, "ed-prev-history"}, {newer_keys, "ed-next-history"},
      {"^R", "em-inc-search-prev"}, {"^W", "ed-delete-prev-word"},   {"\33[3~", "ed-delete-next-char"},
      {"\33[1;5C", "em-next-word"}, {"\33[1;5D", "ed-prev-word"}};
  for (const auto& [keys, command] : built_in) el_set(editor_, EL_BIND, keys, command, nullptr);
  bind<&LineEditor::enter>(L"rsmap-enter", {"\r", "\n"});
  bind<&LineEditor::break_line>(L"rsmap-break-line", {"\33\r", "\33\n"});
  bind<&LineEditor::tab>(L"rsmap-complete", {"\t", list_keys});
  bind<&LineEditor::up>(L"rsmap-up", {"\33[A", "\33OA"});
  bind<&LineEditor::down>(L"rsmap-down", {"\33[B", "\33OB"});
  bind<&LineEditor::left>(L"rsmap-left", {"\33[D", "\33OD", "^B"});
  bind<&LineEditor::right>(L"rsmap-right", {"\33[C", "\33OC", "^F"});
  bind<&LineEditor::home>(L"rsmap-home", {"\33[H", "\33OH", "\33[1~", "^A"});
  bind<&LineEditor::end>(L"rsmap-end", {"\33[F", "\33OF", "\33[4~", "^E"});
  bind<&LineEditor::backspace>(L"rsmap-backspace", {"^?", "^H"});
  bind<&LineEditor::kill_line>(L"rsmap-kill-line", {"^K"});
  bind<&LineEditor::cancel>(L"rsmap-cancel", {"^C"});
}

LineEditor::~LineEditor() { el_end(editor_); }

std::optional<std::string> LineEditor::read(bool in_transaction) {
  const bool has_colour = Terminal(screen_).has_colour;
  prompt_ = fmt::format("{}rsmap{}{} ", has_colour ? "\1\33[1;36m\1" : "", in_transaction ? '*' : '>',
                        has_colour ? "\1\33[0m\1" : "");
  for (std::string earlier;;) {
    is_cancelled_ = false;
    // libedit would show the prompt first, and the terminal would then act on keys that come at once.
    el_set(editor_, EL_PREP_TERM, 1);
    int count = 0;
    const wchar_t* line = el_wgets(editor_, &count);
    if (!line && count < 0 && errno == EINTR) continue;
    if (!line) return std::fputc('\n', screen_), std::nullopt;
    std::wstring_view typed(line, count);
    // Where libedit does no editing, as in Emacs, it gives a line at a time.
    if (!is_cancelled_ && !is_finished(earlier + statement_in(typed))) {
      earlier += statement_in(typed);
      continue;
    }
    typed = typed.substr(0, typed.find_last_not_of(L" \n") + 1);
    if (typed.empty() || is_cancelled_) continue;
    std::string entry;
    utf8::unchecked::utf32to8(typed.begin(), typed.end(), std::back_inserter(entry));
    history_.add(entry);
    return earlier + statement_in(typed);
  }
}

std::wstring_view LineEditor::buffer() const { return {el_wline(editor_)->buffer, el_wline(editor_)->lastchar}; }
size_t LineEditor::cursor() const { return el_wline(editor_)->cursor - el_wline(editor_)->buffer; }

size_t LineEditor::line_begin(size_t place) const {
  const size_t begin = buffer().substr(0, place).rfind('\n') + 1;
  return begin + (buffer().substr(begin).starts_with(margin) ? margin.size() : 0);
}

size_t LineEditor::line_end(size_t place) const { return std::min(buffer().find('\n', place), buffer().size()); }

int LineEditor::move_to(size_t place) {
  el_cursor(editor_, static_cast<int>(place) - static_cast<int>(cursor()));
  return CC_CURSOR;
}

int LineEditor::move_to_line(size_t place) {
  const size_t column = cursor() - std::min(cursor(), line_begin(cursor()));
  return move_to(std::min(line_begin(place) + column, line_end(place)));
}

int LineEditor::hand_over(const char* keys) {
  el_push(editor_, keys);
  return CC_CURSOR;
}

int LineEditor::enter() { return is_finished(statement_in(buffer())) ? hand_over(accept_keys) : break_line(); }

int LineEditor::break_line() {
  el_winsertstr(editor_, (L"\n" + std::wstring(margin)).c_str());
  return CC_REFRESH;
}

int LineEditor::cancel() {
  is_cancelled_ = true;
  move_to(buffer().size());
  el_winsertstr(editor_, L"^C");
  hand_over(accept_keys);
  return CC_REFRESH;
}

int LineEditor::up() {
  const size_t above = buffer().substr(0, cursor()).rfind('\n');
  return above == std::wstring_view::npos ? hand_over(older_keys) : move_to_line(above);
}

int LineEditor::down() {
  const size_t end = line_end(cursor());
  return end == buffer().size() ? hand_over(newer_keys) : move_to_line(end + 1);
}

int LineEditor::left() {
  if (cursor() > line_begin(cursor())) return move_to(cursor() - 1);
  const size_t above = buffer().substr(0, cursor()).rfind('\n');
  return move_to(above == std::wstring_view::npos ? 0 : above);
}

int LineEditor::right() {
  return cursor() == buffer().size() ? CC_NORM : move_to(std::max(cursor() + 1, line_begin(cursor() + 1)));
}

int LineEditor::home() { return move_to(line_begin(cursor())); }
int LineEditor::end() { return move_to(line_end(cursor())); }

int LineEditor::backspace() {
  const size_t from = cursor();
  left();
  const size_t count = from - cursor();
  move_to(from);
  el_deletestr(editor_, static_cast<int>(count));
  return CC_REFRESH;
}

int LineEditor::kill_line() {
  // At the end of a line it takes the break.
  const size_t end = line_end(cursor());
  const size_t count = (end > cursor() || end == buffer().size() ? end : line_begin(end + 1)) - cursor();
  move_to(cursor() + count);
  el_deletestr(editor_, static_cast<int>(count));
  return CC_REFRESH;
}

int LineEditor::tab() {
  if (listing_) {
    list(listing_->second);
    move_to(listing_->first);
    listing_.reset();
    // CC_REDISPLAY would first erase as many lines as the statement has, which are now the list's.
    el_set(editor_, EL_REFRESH);
    return CC_NORM;
  }
  // A tab that indents, or is pasted, is a tab.
  const size_t begin = std::min(line_begin(cursor()), cursor());
  const bool indents = begin > 0 && trim(statement_in(buffer().substr(begin, cursor() - begin))).empty();
  if (indents || has_more_input()) return el_winsertstr(editor_, L"\t"), CC_REFRESH;

  Completion found = completer_(statement_in(buffer()), statement_in(buffer().substr(0, cursor())).size());
  if (found.choices.empty()) return CC_REFRESH_BEEP;
  std::string text = shared_beginning(found.choices);
  if (found.choices.size() == 1 && !text.ends_with('/')) text += found.closer;
  if (found.choices.size() > 1 && text.size() <= found.stem.size()) {
    listing_.emplace(cursor(), std::move(found.choices));
    move_to(buffer().size());
    return hand_over(list_keys);
  }
  el_deletestr(editor_, static_cast<int>(utf8::unchecked::distance(found.stem.begin(), found.stem.end())));
  el_insertstr(editor_, text.c_str());
  return CC_REFRESH;
}

void LineEditor::list(const Names& choices) {
  constexpr size_t most_listed = 120;
  const Names listed(choices.begin(), choices.begin() + std::min(choices.size(), most_listed));
  std::string text = "\n" + in_columns(listed, Terminal(screen_).width);
  if (listed.size() < choices.size()) text += fmt::format("and {} more\n", choices.size() - listed.size());
  std::fputs(text.c_str(), screen_);
}

}  // namespace rsmap::command
