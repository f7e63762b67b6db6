#pragma once

#include <rsmap/database.hpp>

#include "laser.hpp"

namespace rsmap::simulator {

/// Annotates each line, circle and point of the stored map with the origin of the echoes nearest to most of it.
/// `annotation.place` is the wall that it belongs to.
void annotate_shapes(Database& database, std::int64_t map_id, const std::vector<TracedScan>& scans);

}  // namespace rsmap::simulator
