#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers wall_importers() {
  return {{"grid_walls",
           "",
           Importer::Role::adds_to_map,
           {},
           {{"walls", ImportOption::Type::flag, "Find walls, shut doors and furniture in a grid that has no scans"}}}};
}

}  // namespace rsmap::sensors
