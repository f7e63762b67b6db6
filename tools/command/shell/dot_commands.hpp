#pragma once

#include <optional>
#include <span>

#include "shell/shell.hpp"

namespace rsmap::command {

struct DotCommand {
  /// What Tab offers for its arguments.
  enum class Offer { nothing, files, tables, models, templates, variables, formats, commands, on_off };

  /// With the dot.
  std::string_view name;
  /// For the help. Its words outside brackets are required, and there are no more unless it has "...".
  std::string_view arguments;
  std::string_view summary;
  void (*run)(Shell&, const Names& arguments);
  Offer offer = Offer::nothing;
  /// Whether printing is all that it does, so that a check passes over it.
  bool prints = false;
};

std::span<const DotCommand> dot_commands();

/// The command's name and its arguments. Quotes keep spaces, and stay on their word. "-- " begins a comment.
Names split_command(std::string_view line);
std::string unquoted(const std::string& word);
/// Takes any beginning that fits one name alone. Refuses a wrong number of arguments.
const DotCommand& find_dot_command(const Names& words);

/// Removes "--name VALUE" from the arguments.
std::optional<std::string> take_option(Names& arguments, std::string_view name);
/// Removes "VARIABLE KEY [--model MODEL]", and gives those three as why() takes them.
std::vector<Value> take_cell(Names& arguments);
/// As typed_value(), and a word in double quotes is text too.
Value value_argument(const std::string& word);
/// A whole number, 0 or more.
size_t count_argument(const std::string& text);

// In settings.cpp: those that change the shell's state.
void dot_mode(Shell& shell, const Names& arguments);
void dot_headers(Shell& shell, const Names& arguments);
void dot_timer(Shell& shell, const Names& arguments);
void dot_parameter(Shell& shell, const Names& arguments);
void dot_import(Shell& shell, const Names& arguments);

// In listings.cpp: what a database holds.
void dot_tables(Shell& shell, const Names& arguments);
void dot_indexes(Shell& shell, const Names& arguments);
void dot_schema(Shell& shell, const Names& arguments);
void dot_models(Shell& shell, const Names& arguments);
void dot_templates(Shell& shell, const Names& arguments);
void dot_variables(Shell& shell, const Names& arguments);
void dot_weights(Shell& shell, const Names& arguments);

// In files of their own: one cell and its surroundings.
void dot_why(Shell& shell, const Names& arguments);
void dot_network(Shell& shell, const Names& arguments);

}  // namespace rsmap::command
