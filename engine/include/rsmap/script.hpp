#pragma once

#include <string>
#include <string_view>

namespace rsmap {

/// Statements, and where they came from, for error messages.
struct Script {
  std::string_view text;
  std::string name = "<sql>";
  int first_line = 1;
};

}  // namespace rsmap
