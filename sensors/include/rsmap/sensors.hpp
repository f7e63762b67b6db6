#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

/// Makes IMPORT read occupancy grids: ROS map_server YAML, and PNG or PGM with the option `resolution`.
/// It creates the schema if need be, and replaces any map of the same name.
Reader grid_reader();

/// Fills in the places and connectors of an imported map, all or nothing, as `rsmap map` does: by the shipped model, as
/// changed by the query file at `model_path`, if one is given.
void find_places(Database& database, std::int64_t map_id, const std::string& model_path = "");

}  // namespace rsmap
