#pragma once

#include <map>
#include <string>

namespace rsmap {

/// A template's USING clause.
struct BackendChoice {
  /// In lower case; empty leaves the choice to the engine.
  std::string name;
  std::map<std::string, double> options;

  bool operator==(const BackendChoice&) const = default;
};

}  // namespace rsmap
