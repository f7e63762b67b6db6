#pragma once

#include "unroll/cells.hpp"

namespace rsmap {

/// A model, unrolled over the rows in scope.
class Unrolled {
 public:
  /// What the network is for. A value that no world can reach, such as a NULL behind a false gate, is no error; but
  /// learning reaches the worlds that the known cells rule out.
  enum class Purpose { inference, learning };

  /// The plan must outlive it.
  Unrolled(const Connection& connection, const ModelPlan& model, Purpose purpose);

  const ModelPlan& model;
  Evaluator evaluator;
  Cells cells;
  Network network;
};

}  // namespace rsmap
