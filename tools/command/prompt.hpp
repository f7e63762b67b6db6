#pragma once

#include <rsmap/database.hpp>

#include "output/formats.hpp"

namespace rsmap::command {

/// Runs statements as they are typed, until the end of input. An error is printed, and the session goes on.
void run_prompt(Database& database, const Printer& print);

}  // namespace rsmap::command
