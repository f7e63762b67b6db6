#pragma once

#include "export/scene.hpp"

namespace rsmap::sensors {

/// For a map without a grid: makes the scene's grid and labels from its clouds as seen from above, or blank if it has
/// none. Returns the outline of each object that has points.
std::map<std::int64_t, Polygons> look_from_above(Database& database, Scene& scene);

}  // namespace rsmap::sensors
