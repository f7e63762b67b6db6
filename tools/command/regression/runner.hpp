#pragma once

#include <string>

namespace rsmap::command {

/// Counts records.
struct Tally {
  int passed = 0;
  int failed = 0;
};

/// Runs one regression file, and prints each failure. A file that cannot be read or parsed is one failure.
Tally run_regression_file(const std::string& path);

}  // namespace rsmap::command
