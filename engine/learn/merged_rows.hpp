#pragma once

#include "network/network.hpp"

namespace rsmap {

/// Where a template has many rows for each variable, as it has for a bag of words, makes one clique of them. Its bias
/// has their number for its value. Scores stay the same, and are several times cheaper.
void merge_rows_of_a_variable(Network& network);

}  // namespace rsmap
