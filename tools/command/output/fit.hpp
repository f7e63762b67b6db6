#pragma once

#include "output/grid.hpp"

namespace rsmap::command {

/// Narrows measured columns until their box is at most `width` cells wide: first by rounding reals, then by cutting
/// text short, and at last by putting one column of dots for those in the middle. Returns how many that replaces.
size_t fit_columns(std::vector<GridColumn>& columns, size_t width);

}  // namespace rsmap::command
