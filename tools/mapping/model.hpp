#pragma once

#include <rsmap/database.hpp>

namespace rsmap::mapping {

/// Derives one map's places and connectors with the shipped model, as changed by the query file `path`, if any.
void run_model(Database& database, std::int64_t map_id, const std::string& path);

}  // namespace rsmap::mapping
