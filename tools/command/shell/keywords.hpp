#pragma once

#include "support/text.hpp"
#include "terminal.hpp"

namespace rsmap::command {

/// SQLite's keywords and rsmap's, in upper case.
const Names& keywords();

/// Safe to print, with keywords, strings and comments in colour if the terminal has any.
std::string highlighted(std::string_view sql, const Terminal& terminal);

}  // namespace rsmap::command
