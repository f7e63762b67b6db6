#pragma once

#include <rsmap/database.hpp>

// What a database holds depends on the models that have run on it, and on its owner.
namespace rsmap::sensors {

bool has_column(Database& database, const std::string& table, const std::string& column);

/// A query for the `id`, `type` and `type_p` of each row of `table`: as given, or else as inferred.
std::string label_query(Database& database, const std::string& table);

}  // namespace rsmap::sensors
