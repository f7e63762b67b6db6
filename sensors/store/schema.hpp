#pragma once

#include <rsmap/database.hpp>

namespace rsmap::sensors {

/// Creates the tables of schema.sql that are missing.
void create_schema(Database& database);

/// Deletes a map and every row that depends on it, whether or not the connection enforces foreign keys.
void delete_map(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
