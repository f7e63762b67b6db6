#pragma once

#include "network/network.hpp"

namespace rsmap {

inline bool has_large_cliques(const Network& network, const Cliques& cliques) {
  return std::any_of(network.large.begin(), network.large.end(),
                     [&](const auto& large) { return large->name == cliques.name; });
}

}  // namespace rsmap
