#pragma once

#include <filesystem>
#include <rsmap/database.hpp>

#include "vision/scenes/scene_frame.hpp"

namespace rsmap::sensors {

/// Reads a CSV file of a classifier's scores. The columns `image`, `scan`, `time`, `x`, `y` and `yaw` say which frame a
/// row is of. The others are `category` and perhaps `p`, or else one for each category. A scan gives its pose.
std::vector<SceneFrame> read_score_table(Database& database, std::int64_t map_id, const std::filesystem::path& path);

}  // namespace rsmap::sensors
