#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

/// Makes IMPORT read occupancy grids: ROS map_server YAML, and PNG or PGM with the option `resolution`.
/// It creates the schema if need be, and replaces any map of the same name.
Reader grid_reader();

}  // namespace rsmap
