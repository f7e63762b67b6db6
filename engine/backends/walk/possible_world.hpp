#pragma once

#include "backends/walk/assignment.hpp"
#include "support/control.hpp"
#include "support/random.hpp"

namespace rsmap {

/// The search for a world that breaks nothing gave up, without proving that there is none.
struct NoWorldFound : Error {
  using Error::Error;
};

/// Changes labels until nothing is broken, few of them if it can. Returns false if it proves that impossible, and
/// throws NoWorldFound if it can do neither.
bool make_possible(Assignment& state, Random& random, const Control& control);

/// Only tries that, for a while. Returns whether it succeeded.
bool walk_to_possible(Assignment& state, double work, Random& random, const Control& control);

/// One of a series of labellings that lie far apart: every first label, every last label, and then random ones.
std::vector<int> scattered_labels(const Subgraph& graph, int number, Random& random);

}  // namespace rsmap
