#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>
#include <cwchar>

namespace rsmap::command {
namespace {

constexpr size_t usual_width = 80;

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

size_t character_width(char32_t character) {
  if (character < 0x80) return 1;
  static const auto utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const auto previous = uselocale(utf8_locale);
  const int width = wcwidth(static_cast<wchar_t>(character));
  uselocale(previous);
  return std::abs(width);  // -1, for unknown, counts as 1
}

}  // namespace

Terminal::Terminal(std::FILE* stream)
    : is_terminal(isatty(fileno(stream)) != 0),
      is_smart(is_terminal && environment("TERM") != "dumb"),
      has_colour(is_smart && environment("NO_COLOR").empty()) {
  if (!is_terminal) return;
  winsize size{};
  width = ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_width;
}

std::string Terminal::paint(Ink ink, std::string_view text) const {
  constexpr std::array codes{"", "\33[1m", "\33[2m", "\33[31m", "\33[32m", "\33[33m", "\33[36m"};
  if (!has_colour || ink == Ink::plain) return std::string(text);
  return std::string(codes[static_cast<size_t>(ink)]).append(text).append("\33[0m");
}

size_t display_width(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; })) return text.size();
  size_t width = 0;
  for (auto rest = text.begin(); rest != text.end();) width += character_width(utf8::unchecked::next(rest));
  return width;
}

std::string clip(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  auto end = text.begin();
  size_t used = 1;
  for (auto next = end; (used += character_width(utf8::unchecked::next(next))) <= width;) end = next;
  return std::string(text.begin(), end) + "…";
}

std::string repeat(std::string_view text, size_t count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

std::string in_columns(const std::vector<std::string>& names, size_t width) {
  constexpr size_t gap = 2;
  size_t pitch = gap;
  for (const std::string& name : names) pitch = std::max(pitch, display_width(name) + gap);
  const size_t across = std::max<size_t>(1, (width > 0 ? width : usual_width) / pitch);
  const size_t down = (names.size() + across - 1) / across;
  std::string text;
  for (size_t row = 0; row < down; ++row) {
    for (size_t i = row; i < names.size(); i += down) {
      text += names[i];
      text += i + down < names.size() ? std::string(pitch - display_width(names[i]), ' ') : "\n";
    }
  }
  return text;
}

}  // namespace rsmap::command
