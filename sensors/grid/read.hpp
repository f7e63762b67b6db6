#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "grid/occupancy_grid.hpp"

namespace rsmap::sensors {

using Warn = std::function<void(const std::string&)>;

struct GridFile {
  OccupancyGrid grid;
  /// Where its pixels came from.
  std::filesystem::path image;
};

/// Lets the user's resolution, if any, override the grid's own, and refuses one that is out of range.
void settle_resolution(OccupancyGrid& grid, const std::filesystem::path& path, std::optional<double> resolution_m,
                       const Warn& warn);

/// Reads a ROS map_server YAML file, or a bare image, which needs `resolution_m`.
GridFile read_grid(const std::filesystem::path& path, std::optional<double> resolution_m, const Warn& warn);

}  // namespace rsmap::sensors
