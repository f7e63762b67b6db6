#pragma once

#include "network/network.hpp"
#include "support/hash.hpp"

namespace rsmap {

/// Adds patterns to a template's cliques, each distinct one once and in its cheapest form.
class PatternStore {
 public:
  explicit PatternStore(std::vector<Pattern>& patterns) : patterns_(patterns) {}

  /// `pattern` lists just the entries in which the row may exist.
  std::uint32_t add(Pattern pattern, std::span<const int> cardinalities);
  const Pattern& operator[](std::uint32_t id) const { return patterns_[id]; }

 private:
  std::vector<Pattern>& patterns_;
  TextMap<std::uint32_t> ids_;
};

}  // namespace rsmap
