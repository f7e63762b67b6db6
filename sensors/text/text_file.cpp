#include "text/text_file.hpp"

#include <fmt/core.h>

#include <cmath>
#include <rsmap/error.hpp>
#include <sstream>

#include "logs/input_file.hpp"
#include "logs/text_number.hpp"

namespace rsmap::sensors {

std::vector<std::string> TextLine::words(std::string_view separators) const {
  const std::string between = " \t" + std::string(separators);
  std::vector<std::string> found;
  for (size_t start = text.find_first_not_of(between); start != std::string::npos;) {
    const size_t end = text.find_first_of(between, start);
    found.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(between, end);
  }
  return found;
}

double TextLine::number(std::string_view word) const {
  if (const auto parsed = finite_number(word)) return *parsed;
  throw Error(fmt::format("{}: expected a number, not '{:.40}'", place, word));
}

std::vector<double> TextLine::numbers() const {
  std::vector<double> all;
  for (const std::string& word : words()) all.push_back(number(word));
  return all;
}

std::string read_text_file(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) throw Error(fmt::format("there is no file {}", path.string()));
  InputFile file(path);
  std::string contents;
  while (!file.at_end()) {
    const std::string_view part = file.take_some(record_limit);
    if (part.find('\0') != std::string_view::npos) throw Error(fmt::format("{} is not UTF-8 text", path.string()));
    contents += part;
  }
  std::string_view bytes = contents;
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  std::string text;
  for (size_t at = 0; at < bytes.size(); ++at) {
    if (!bytes.substr(at).starts_with("\r\n")) text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  return text;
}

std::vector<TextLine> read_text_lines(const std::filesystem::path& path) {
  std::istringstream text(read_text_file(path));
  std::vector<TextLine> lines;
  std::string line;
  for (int number = 1; std::getline(text, line); ++number) {
    const size_t start = line.find_first_not_of(" \t");
    if (start == std::string::npos || line[start] == '#') continue;
    lines.push_back(
        {line.substr(start, line.find_last_not_of(" \t") + 1 - start), fmt::format("{}:{}", path.string(), number)});
  }
  return lines;
}

std::optional<double> finite_number(std::string_view word) {
  const std::optional<double> number = number_in_word(word);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace rsmap::sensors
