#pragma once

#include "support/control.hpp"
#include "unroll/cells.hpp"

namespace rsmap {

/// Is given the row behind each table's clique, in order, with the positions of its template and branch.
using CliqueObserver = std::function<void(size_t in_template, size_t branch, std::span<const Datum> row)>;

struct UnrollOptions {
  /// Whether the network is for learning, which reaches the worlds that the known cells rule out. Otherwise a value
  /// that only those worlds have, such as a NULL behind a false gate, is no error.
  bool frees_known;
  double memory_bytes;
  const Control& control;
  CliqueObserver on_clique;
  /// Whether a network for learning has the induced features that rs_weight names, as every other network does.
  bool keeps_induced = false;
};

/// What unrolling one template took.
struct TemplateSize {
  std::int64_t rows = 0;
  std::int64_t cliques = 0;
  /// Of the network, and an estimate of the messages to come.
  double bytes = 0;
  /// How many of its features come from its items. The induced ones follow them.
  size_t plain_features = 0;
};

/// A model, unrolled over the rows in scope.
class Unrolled {
 public:
  /// The plan must outlive it.
  Unrolled(const Connection& connection, const ModelPlan& model, const UnrollOptions& options);

  const ModelPlan& model;
  Evaluator evaluator;
  Cells cells;
  Network network;
  std::vector<TemplateSize> sizes;
};

}  // namespace rsmap
