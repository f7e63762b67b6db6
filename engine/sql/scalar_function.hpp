#pragma once

#include <rsmap/function.hpp>

#include "sql/connection.hpp"

namespace rsmap {

/// `flags` are SQLite's, such as SQLITE_DIRECTONLY. Returns SQLite's status.
int register_scalar(const Connection& connection, SqlFunction function, int flags = 0);

}  // namespace rsmap
