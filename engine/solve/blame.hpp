#pragma once

#include "network/network.hpp"

namespace rsmap {

struct Culprit {
  /// The template.
  std::string_view name;
  /// Of a large clique, only the first few.
  std::span<const int> variables;
};

/// A clique to name for a contradiction among `suspects`: one that leaves some variable no label once the others have
/// had their say, or else any that restricts a suspect.
Culprit find_culprit(const Network& network, const Evidence& evidence, std::span<const int> suspects);

}  // namespace rsmap
