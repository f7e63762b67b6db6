#pragma once

#include <rsmap/database.hpp>

#include "grid/image.hpp"
#include "grid/occupancy_grid.hpp"

namespace rsmap::sensors {

/// It has no cells if the map has no grid, or a damaged one.
inline OccupancyGrid stored_grid(Database& database, std::int64_t map_id) {
  const auto rows = database.query<Blob, double, double, double, double>(
      "SELECT png, resolution_m, origin_x, origin_y, origin_yaw FROM grid WHERE map_id = ?", map_id);
  if (rows.empty()) return {};
  const auto& [png, resolution_m, x, y, yaw] = rows[0];
  return {decode_cells(png), resolution_m, {x, y}, yaw};
}

}  // namespace rsmap::sensors
