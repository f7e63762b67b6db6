#pragma once

#include "spn/weights.hpp"
#include "support/random.hpp"

namespace rsmap::spn {

struct Growing {
  /// Multiplies the evidence that it takes to call two labels dependent.
  double penalty;
  double smoothing;
  const Control& control;
};

/// LearnSPN (Gens and Domingos, 2013): a product where the labels fall into independent groups, and otherwise a sum
/// over clusters of the examples.
Circuit learn_structure(const Examples& examples, std::span<const int> cardinalities, const Growing& growing,
                        Random random);

}  // namespace rsmap::spn
