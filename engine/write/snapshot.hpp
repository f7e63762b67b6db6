#pragma once

#include "solve/solve.hpp"
#include "unroll/cells.hpp"

namespace rsmap {

/// Writes inferred_t for the table of `columns`, which are all the model's variables in it.
void write_snapshot(const Catalog& catalog, const Cells& cells, const std::vector<const CellColumn*>& columns,
                    const Solution& solution);

}  // namespace rsmap
