#pragma once

#include "network/network.hpp"

namespace rsmap {

enum class Criterion { likelihood, pseudolikelihood };

/// Each variable's block, for Conditioning. For the likelihood a block is a connected component. For the
/// pseudolikelihood it is one known cell, together with any that unknown cells tie to it. A block without a known cell
/// has probability 1, and is left out.
std::vector<int> find_blocks(const Network& network, const LargeCliques& more, const Evidence& evidence,
                             Criterion criterion);

/// The known REAL cells that some clique has, in sets that are each to be predicted from all the other cells. For the
/// likelihood there is one set. For the pseudolikelihood, cells that share a clique or an unknown neighbour are kept
/// apart as far as a few sets allow.
std::vector<std::vector<int>> find_real_sets(const RealNetwork& network, const RealEvidence& evidence,
                                             Criterion criterion);

}  // namespace rsmap
