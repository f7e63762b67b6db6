#pragma once

#include "why/recalled_network.hpp"

namespace rsmap {

/// A Scorer for a clique of any form, whose REAL cells must be known. Positions are those of CliqueIndex::cells_of.
/// It starts with the known labels, and with the first label for the others. The arguments must outlive it.
std::unique_ptr<Scorer> clique_scorer(const RecalledNetwork& whole, Weights weights, const Knowledge& knowledge,
                                      int clique);

}  // namespace rsmap
