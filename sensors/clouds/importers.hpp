#pragma once

#include <array>

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline constexpr auto cloud_extensions = std::to_array<std::string_view>(
    {".pcd", ".pcd.gz", ".ply", ".ply.gz", ".bin", ".xyz", ".xyz.gz", ".xyz_label_conf", ".xyz_label_conf.gz"});

inline Importers cloud_importers() { return {}; }

}  // namespace rsmap::sensors
