#pragma once

#include <rsmap/database.hpp>

#include "world.hpp"

namespace rsmap::simulator {

/// Fills `annotation` with what each primitive of the stored map truly is.
void annotate(Database& database, std::int64_t map_id, const Simulation& simulation);

}  // namespace rsmap::simulator
