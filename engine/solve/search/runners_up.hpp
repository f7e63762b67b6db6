#pragma once

#include "backends/walk/chain.hpp"
#include "network/world.hpp"
#include "support/control.hpp"

namespace rsmap {

/// Up to `count` distinct worlds, best first. It takes the best that it knows, starting with the `seeds`, and learns
/// that world's neighbours: those that one change leads to, with the repairs that constraints call for while the
/// allowance lasts.
std::vector<World> list_runners_up(Chain& chain, std::span<const std::vector<int>> seeds, size_t count,
                                   double allowance, const Control& control);

}  // namespace rsmap
