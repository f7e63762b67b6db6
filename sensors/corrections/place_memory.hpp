#pragma once

#include <rsmap/database.hpp>

namespace rsmap::sensors {

/// Before a map's places are deleted: saves what the user keeps in columns of their own.
void put_places_aside(Database& database, std::int64_t map_id);

/// After a run: gives those values back, notes where each place now is, and forgets the lost places that nothing needs.
void remember_places(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
