#pragma once

#include <fmt/core.h>

#include <rsmap/error.hpp>
#include <rsmap/script.hpp>

namespace rsmap {

/// An error at a stretch of SQL. Whoever owns that text turns it into a message with file, line and caret.
class Mistake : public Error {
 public:
  Mistake(std::string_view where, const std::string& message) : Error(message, Cause::statement), where(where) {}
  std::string_view where;
};

/// The evidence is impossible. A search over hypotheses goes on to the next.
class ContradictionError : public Error {
 public:
  ContradictionError(std::string_view template_name, std::string_view row)
      : Error(fmt::format("contradiction: no world agrees with the known cells and with template {} at {}",
                          template_name, row),
              Cause::contradiction) {}
};

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
[[noreturn]] void fail_at(std::string_view where, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Mistake(where, fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Whether `part` is a view into `whole`.
bool lies_within(std::string_view part, std::string_view whole);

/// "name:line:column: message", the line, and a caret under `where`, which lies within the script.
std::string point_at(const Script& script, std::string_view where, std::string_view message);

/// Runs `work`, and spells out the position of any Mistake that it makes within the script.
template <class Work>
decltype(auto) locating_mistakes(const Script& script, Work&& work) {
  try {
    return work();
  } catch (const Mistake& mistake) {
    if (!lies_within(mistake.where, script.text)) throw;
    throw Error(point_at(script, mistake.where, mistake.what()), mistake.cause());
  }
}

}  // namespace rsmap
