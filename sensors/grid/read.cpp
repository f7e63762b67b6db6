#include "grid/read.hpp"

#include <fmt/core.h>

#include <rsmap/error.hpp>

#include "formats.hpp"
#include "grid/image.hpp"
#include "grid/ros_map.hpp"

namespace rsmap::sensors {
namespace {

OccupancyGrid read_bare_image(const std::filesystem::path& path, std::optional<double> resolution_m) {
  if (!resolution_m) {
    throw Error(fmt::format("{} does not say how large a pixel is: give its resolution in metres, or its YAML file",
                            path.string()));
  }
  const GreyImage image = read_image(path);
  OccupancyGrid grid{classify_greys(image.grey), *resolution_m};
  if (!image.alpha.empty()) grid.cells.setTo(unknown_cell, image.alpha == 0);
  return grid;
}

}  // namespace

void settle_resolution(OccupancyGrid& grid, const std::filesystem::path& path, std::optional<double> resolution_m,
                       const Warn& warn) {
  if (resolution_m && *resolution_m != grid.resolution_m && std::isfinite(*resolution_m)) {
    warn(fmt::format("using the resolution {} in place of {}'s {}", *resolution_m, path.string(), grid.resolution_m));
  }
  grid.resolution_m = resolution_m.value_or(grid.resolution_m);
  if (!(grid.resolution_m >= 0.001 && grid.resolution_m <= 1)) {
    throw Error(fmt::format("{}: the resolution is {}, but must be from 0.001 to 1 metres a pixel", path.string(),
                            grid.resolution_m));
  }
}

GridFile read_grid(const std::filesystem::path& path, std::optional<double> resolution_m, const Warn& warn) {
  if (!std::filesystem::is_regular_file(path)) throw Error(fmt::format("there is no file {}", path.string()));
  const Extension* extension = extension_of(path);
  GridFile file = extension && extension->format == Format::yaml ? read_ros_map(path, warn)
                                                                 : GridFile{read_bare_image(path, resolution_m), path};
  settle_resolution(file.grid, path, resolution_m, warn);
  return file;
}

}  // namespace rsmap::sensors
