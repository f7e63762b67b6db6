#pragma once

#include "sql/connection.hpp"

namespace rsmap {

/// The aggregates edit_distance(truth, inferred, position) and edit_rate(truth, inferred, position).
void register_edit_distance(const Connection& connection);

}  // namespace rsmap
