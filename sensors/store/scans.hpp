#pragma once

#include <rsmap/database.hpp>

#include "logs/recording.hpp"

namespace rsmap::sensors {

/// Adds the poses of the recording's scans, and the shapes in them, to a map that has its grid.
void store_scans(Database& database, std::int64_t map_id, const Recording& recording);

/// Adds the lines and points of its grid's outline to a map that has no scans.
void store_outline(Database& database, std::int64_t map_id, const OccupancyGrid& grid);

}  // namespace rsmap::sensors
