#pragma once

#include <map>
#include <memory>
#include <string>

namespace rsmap {

struct CustomBackend;

/// A template's USING clause.
struct BackendChoice {
  /// In lower case; empty leaves the choice to the engine.
  std::string name;
  std::map<std::string, double> options;
  /// Null unless the backend is the application's own.
  std::shared_ptr<const CustomBackend> custom;

  bool operator==(const BackendChoice&) const = default;
};

}  // namespace rsmap
