#pragma once

#include "shell/shell.hpp"

namespace rsmap::command {

/// Runs statements as they are typed, until the end of input. Neither an error nor Ctrl-C ends it.
void run_prompt(Shell& shell);

}  // namespace rsmap::command
