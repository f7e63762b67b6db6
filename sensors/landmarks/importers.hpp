#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers landmark_importers() {
  using enum ImportOption::Type;
  return {{.name = "landmarks",
           .role = Importer::Role::adds_to_map,
           .extensions = {".landmarks"},
           .options = {{"spatiograms", text, "Describe the landmarks in coloured clouds: fused, em or single"},
                       {"landmarks", text, "Another robot's .landmarks file, to register with this map"}}}};
}

}  // namespace rsmap::sensors
