#pragma once

#include "write/answer.hpp"

namespace rsmap {

/// Writes inferred_t for the table of `columns`, which are all the answered variables in it.
void write_snapshot(const Catalog& catalog, const std::vector<const CellColumn*>& columns, const Answer& answer);

}  // namespace rsmap
