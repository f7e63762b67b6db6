#pragma once

#include "shell/shell.hpp"

namespace rsmap::command {

/// What Tab offers.
struct Completion {
  /// The end of the text before the cursor, which a choice replaces.
  std::string stem;
  /// Sorted and distinct.
  Names choices;
  /// What follows a choice, once it is the only one.
  std::string closer;
};

/// `cursor` is a place in `text`, which is all that has been typed of a statement or dot command.
Completion complete(Shell& shell, std::string_view text, size_t cursor);

}  // namespace rsmap::command
