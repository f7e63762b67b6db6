#pragma once

#include "api/session.hpp"
#include "why/row_function.hpp"

namespace rsmap {

/// why(variable, key [, model [, label [, versus]]]): what pushed one cell to its label, and by how much.
RowFunction why_function(Session& session);

/// network_around(variable, key [, model [, depth]]): the cliques and cells near one cell, as a tree.
RowFunction network_around_function(Session& session);

}  // namespace rsmap
