#pragma once

#include "corrections/divided_floor.hpp"

namespace rsmap::sensors {

/// Whether most of the region is on the side that is cut off.
bool is_cut_off(const RegionCells& region, const DividedFloor& floor);

/// If the border runs through the region, rather than along its edge, makes the part that is cut off a stored region of
/// its own, and returns that. An open passage joins the two, so without the split the models join them again.
std::optional<RegionCells> cut_region(Database& database, std::int64_t map_id, const OccupancyGrid& grid,
                                      RegionCells& region, const DividedFloor& floor);

}  // namespace rsmap::sensors
