#pragma once

#include "catalog/catalog.hpp"

namespace rsmap {

/// A CREATE MODEL statement, by names alone.
struct Outline {
  struct Stage {
    /// They run first, on a world of the stage before.
    Names steps;
    Names templates;
    /// How many worlds go on to the next stage.
    int keep = 1;
  };

  std::vector<Stage> stages;
  /// The column for each of whose values worlds are kept; or empty.
  std::string by;

  [[nodiscard]] bool lists(std::string_view kind, std::string_view name) const;
};

/// Checks that everything it names exists. Mistakes point into the statement.
Outline read_outline(const Catalog& catalog, const Node& statement);
Outline read_outline(const Catalog& catalog, const Definition& model);

}  // namespace rsmap
