#include <fmt/core.h>

#include <algorithm>

#include "output/values.hpp"
#include "shell/dot_commands.hpp"
#include "sql/quote.hpp"
#include "streams.hpp"

namespace rsmap::command {
namespace {

bool is_on(const std::string& word) {
  const int found = find_name({"off", "on", "no", "yes", "0", "1"}, word);
  if (found < 0) throw Error(fmt::format("expected on or off, not '{}'", word));
  return found % 2 == 1;
}

}  // namespace

void dot_mode(Shell& shell, const Names& arguments) {
  if (arguments.empty()) return shell.checks_only() ? void() : write_output(shell.printing.format + '\n');
  // What sqlite3 and DuckDB call the same formats.
  static const std::map<std::string, std::string> synonyms{{"box", "table"},     {"column", "table"},
                                                           {"columns", "table"}, {"duckbox", "table"},
                                                           {"tabs", "tsv"},      {"lines", "line"}};
  std::string format = lower(arguments[0]);
  if (synonyms.contains(format)) format = synonyms.at(format);
  if (find_name(format_names(), format) < 0)
    throw Error(fmt::format("unknown format '{}'; there are {}", format, join(format_names())));
  shell.printing.format = format;
}

void dot_headers(Shell& shell, const Names& arguments) { shell.printing.headers = is_on(arguments[0]); }
void dot_timer(Shell& shell, const Names& arguments) { shell.shows_time = is_on(arguments[0]); }

void dot_parameter(Shell& shell, const Names& arguments) {
  NamedParameters& parameters = shell.parameters;
  const auto is = [&](std::string_view verb, size_t count) {
    return arguments.size() == count + 1 && same_name(arguments[0], verb);
  };
  if (is("set", 2) || is("default", 2)) {
    if (is("set", 2) || !parameters.has(arguments[1])) parameters.set(arguments[1], value_argument(arguments[2]));
  } else if (is("unset", 1)) {
    parameters.unset(arguments[1]);
  } else if (is("clear", 0)) {
    parameters.clear();
  } else if (arguments.empty() || is("list", 0)) {
    for (const auto& [name, value] : parameters.values()) {
      if (!shell.checks_only()) write_output(printable(fmt::format(":{} = {}", name, literal(value))) + '\n');
    }
  } else if (!is("init", 0)) {  // sqlite3 needs that first
    throw Error("usage: .parameter [list | set NAME VALUE | default NAME VALUE | unset NAME | clear]");
  }
}

void dot_import(Shell& shell, const Names& arguments) {
  Names words = arguments;
  // sqlite3's way of saying it. There, --skip passes over the header of a file that goes into an existing table.
  std::erase(words, "--csv");
  if (const std::optional<std::string> skip = take_option(words, "--skip"))
    words.insert(words.end(), {"skip=" + *skip, "header=0"});
  const auto is_option = [](const std::string& word) {
    return unquoted(word) == word && word.find('=') != std::string::npos;
  };
  for (const std::string& word : words) {
    if (word.starts_with("--"))
      throw Error(fmt::format("unknown option {}; write IMPORT's options as NAME=VALUE", word));
  }
  if (words.empty() || (words.size() > 2 && !std::all_of(words.begin() + 2, words.end(), is_option)))
    throw Error("usage: .import FILE [TABLE] [OPTION=VALUE...]");
  std::string sql = "IMPORT " + literal(unquoted(words[0]));
  Names options;
  for (const std::string& word : std::span(words).subspan(1)) {
    const size_t sign = word.find('=');
    if (is_option(word)) {
      options.push_back(readable_name(word.substr(0, sign)) + " = " + literal(value_argument(word.substr(sign + 1))));
    } else {
      sql += " INTO " + readable_name(unquoted(word));
    }
  }
  shell.show(options.empty() ? sql : fmt::format("{} WITH ({})", sql, join(options)));
}

}  // namespace rsmap::command
