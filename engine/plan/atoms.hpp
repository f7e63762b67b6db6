#pragma once

#include "plan/plan.hpp"

namespace rsmap {

/// Moves whatever depends on variables and keys alone out of the branch's gates and items, into its atoms and
/// tabulated gates. Labels that give the same atoms then need only one evaluation for each row: two for a Potts table.
void tabulate_atoms(Branch& branch);

}  // namespace rsmap
