#pragma once

#include "sql/connection.hpp"

// The version of what rsmap stores. It stands in the table rs_format, since user_version is the application's.
namespace rsmap {

/// Raise it with any change to the rs_* tables or the map schema, and add a database to tests/databases.
constexpr int format_version = 1;

/// Records the version, unless one is there. A file without an application_id gets rsmap's, unless it was adopted.
void stamp_format(const Connection& connection);
/// Writes nothing.
void refuse_newer_format(const Connection& connection);

}  // namespace rsmap
