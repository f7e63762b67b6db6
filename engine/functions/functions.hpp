#pragma once

#include "sql/connection.hpp"

namespace rsmap {

/// Adds rsmap's SQL functions to the connection. None of SQLite's own is overridden.
void register_functions(const Connection& connection);

}  // namespace rsmap
