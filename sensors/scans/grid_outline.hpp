#pragma once

#include "grid/occupancy_grid.hpp"
#include "scans/shapes.hpp"

namespace rsmap::sensors {

/// The lines and points along which a grid's free space meets something occupied. Each cell stands for an echo.
Shapes shapes_of_grid(const OccupancyGrid& grid);

}  // namespace rsmap::sensors
