#pragma once

#include <rsmap/database.hpp>

// The bytes of files about a map's landmarks. A map that has none is an error.
namespace rsmap::sensors {

/// JSON for another robot to import, with a landmark on each line.
std::string landmarks_file(Database& database, std::int64_t map_id);

/// Each spatiogram from above and from two sides: an ellipse of one standard deviation for each Gaussian, in its
/// colour.
std::string spatiograms_svg(Database& database, std::int64_t map_id);

void require_landmarks(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
