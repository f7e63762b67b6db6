#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers street_importers() {
  using enum ImportOption::Type;
  return {{"street_graph",
           "",
           Importer::Role::adds_to_map,
           {".geojson"},
           {{"streets", text, "A GeoJSON file with the middle lines of streets, for an outdoor map"},
            {"georeference", text,
             "Where the map is: 'LONGITUDE,LATITUDE[,YAW]' of its origin, a UTM zone such as 'utm32n', or 'metres' if "
             "the streets are in its frame"}}}};
}

}  // namespace rsmap::sensors
