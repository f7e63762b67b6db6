#pragma once

#include "write/answer.hpp"

namespace rsmap {

/// Replaces the results of these columns within the scope.
void write_results(const Catalog& catalog, const std::vector<const CellColumn*>& columns, const Answer& answer);

}  // namespace rsmap
