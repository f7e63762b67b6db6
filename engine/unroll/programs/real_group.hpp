#pragma once

#include "unroll/bound_row.hpp"

namespace rsmap {

/// Adds one program for a whole group that has REAL variables, with its aggregates written out member by member.
void add_real_group(TemplateUnrolling& unrolling, const Branch& branch, const Members& planned, const BoundRow& outer,
                    std::span<const BoundRow> members);

}  // namespace rsmap
