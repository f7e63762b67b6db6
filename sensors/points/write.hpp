#pragma once

#include <rsmap/database.hpp>

namespace rsmap::sensors {

/// The bytes of a file with all the points of a map's clouds, and for each its inferred label, object and colour.
/// A map without a cloud is an error.
std::string labelled_pcd(Database& database, std::int64_t map_id);
std::string labelled_ply(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
