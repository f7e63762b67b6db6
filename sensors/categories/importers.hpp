#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers category_importers() {
  using enum ImportOption::Type;
  return {{.name = "categories",
           .role = Importer::Role::adds_to_map,
           .options = {{"categories", flag, "Infer what each place is used for, and what lies beyond the frontiers"},
                       {"category_labels", text,
                        "The same, with a CSV file of noisy labels: x, y, category and perhaps likelihood"}}}};
}

}  // namespace rsmap::sensors
