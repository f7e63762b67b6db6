#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers tracking_importers() {
  using enum ImportOption::Type;
  using enum Importer::Role;
  // It claims no extension, because IMPORT reads such a file into a table.
  const auto is_table = [](const Import& request) {
    return has_extension(request.path, ".csv") || has_extension(request.path, ".tsv");
  };
  return {{.name = "sightings", .role = makes_map, .is_wanted = is_table},
          {.name = "people",
           .role = adds_to_map,
           .options = {{"people", number, "Find and track the people in a log's or bag's laser scans"}}}};
}

}  // namespace rsmap::sensors
