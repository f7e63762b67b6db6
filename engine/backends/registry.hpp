#pragma once

#include <memory>

#include "backends/region.hpp"
#include "solve/question.hpp"
#include "support/text.hpp"

namespace rsmap {

struct RegionRequest {
  const FactorGraph& graph;
  BackendUse use;
  const SolveOptions& options;
};

/// What USING can name.
struct Backend {
  std::string name;
  Names options;
  /// Whether its messages are exact, so that solving the whole component exactly honours the choice too.
  bool exact = false;
  /// Whether each factor is a region of its own, rather than each connected group of them.
  bool factor_by_factor = false;
  /// Makes the region for a connected group of factors, or says why it cannot. The subgraph outlives the region.
  /// Null leaves the factors to the engine's own regions.
  std::unique_ptr<Region> (*make_region)(const Subgraph&, const RegionRequest&) = nullptr;
  /// Whether its regions are Samplers.
  bool samples = false;
  /// Whether each connected group is to have a junction tree.
  bool eliminates = false;
  /// Whether it is exact for sums alone, and for the best world only gives the search a start.
  bool maximises_roughly = false;
};

/// The backend for a name that a plan holds. One stands for all those that are not built in: the application's own.
const Backend* find_backend(std::string_view name);
/// Those that are built in.
Names backend_names();

}  // namespace rsmap
