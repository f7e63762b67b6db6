#pragma once

#include "backends/walk/assignment.hpp"

// Moves in which every variable keeps its label or takes a proposed one, all chosen by one minimum cut.
namespace rsmap {

/// The others need this.
bool has_only_pairs(const LocalModel& model);

/// Whether every pair gains from switching together, so that fuse() finds the best choice of all.
bool is_exact_fusion(const Assignment& state, std::span<const int> proposal);

/// The other pairs are replaced by a bound that is tight where neither switches.
std::vector<int> fuse(Assignment& state, std::span<const int> proposal);

}  // namespace rsmap
