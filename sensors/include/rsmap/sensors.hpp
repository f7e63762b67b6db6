#pragma once

#include <rsmap/database.hpp>

namespace rsmap {

/// Makes IMPORT read occupancy grids, CARMEN logs and ROS bags, with the options `resolution`, `topic` and `replace`.
/// It creates the schema if need be.
Reader sensor_reader();

/// The id of the map of that name, which may be empty if the database has only one.
std::int64_t stored_map_id(Database& database, const std::string& name);

/// Fills in the places and connectors of an imported map, all or nothing, as `rsmap map` does: by the shipped model, as
/// changed by the query file at `model_path`, if one is given. It replaces the results of an earlier run; places keep
/// their ids, and the user's corrections take effect.
void find_places(Database& database, std::int64_t map_id, const std::string& model_path = "");

}  // namespace rsmap
