#pragma once

#include <rsmap/database.hpp>

#include "grid/occupancy_grid.hpp"

namespace rsmap::mapping {

/// Draws the map's places in colour with their types, its doors, and the graph between them.
/// `places` holds each grid cell's place id.
cv::Mat3b draw_picture(Database& database, std::int64_t map_id, const sensors::OccupancyGrid& grid,
                       const cv::Mat1i& places);

}  // namespace rsmap::mapping
