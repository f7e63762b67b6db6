#pragma once

#include <rsmap/rsmap.hpp>

namespace rsmap::test {

/// The tables node (id, label, x) and edge (a, b, w), with seeded values between -1 and 1, and a variable of
/// `label_count` integer labels. Each node after the first hangs from an earlier one; `extra_edges` add loops.
Database random_graph(unsigned seed, int node_count, int label_count, int extra_edges = 0);

/// The first value of the last statement's first row.
double number(Database& database, const std::string& sql);

/// Runs both statements, and returns the largest difference between their beliefs about node.label, and their log Z.
double disagreement(Database& database, const std::string& first, const std::string& second);

}  // namespace rsmap::test
