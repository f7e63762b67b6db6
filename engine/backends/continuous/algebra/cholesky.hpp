#pragma once

#include "backends/continuous/algebra/supernodes.hpp"
#include "support/control.hpp"

// A sparse symmetric matrix as L times its transpose. Entries lie as Supernodes says, and vectors are indexed by place.
namespace rsmap::continuous {

/// Given a place and its pivot, returns the pivot to go on with, or 0 to give up.
using PivotRule = std::function<double(int, double)>;

/// Replaces the matrix's lower triangle with L. Returns whether it got to the end.
bool factorise_in_place(const Supernodes& shape, std::span<double> entries, const PivotRule& rule,
                        const Control& control);

/// Multiplies by the inverse of L.
void solve_lower(const Supernodes& shape, std::span<const double> factor, std::span<double> vector);
/// Multiplies by the inverse of L's transpose.
void solve_upper(const Supernodes& shape, std::span<const double> factor, std::span<double> vector);

/// Those entries of the matrix's inverse that L has room for, at about twice the cost of factorising.
void selected_inverse(const Supernodes& shape, std::span<const double> factor, std::span<double> inverse,
                      const Control& control);

}  // namespace rsmap::continuous
