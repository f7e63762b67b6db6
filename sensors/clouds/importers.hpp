#pragma once

#include <array>

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline constexpr auto cloud_extensions =
    std::to_array<std::string_view>({".pcd", ".pcd.gz", ".ply", ".ply.gz", ".bin", ".bin.gz", ".xyz", ".xyz.gz",
                                     ".xyz_label_conf", ".xyz_label_conf.gz"});

/// Those of any clouds, from files or bags.
inline std::vector<ImportOption> cloud_options() {
  using enum ImportOption::Type;
  return {{"setting", text, "Where a cloud is from: outdoor, unless this says indoor"},
          {"voxel", number, "A cloud's finest detail in metres; 0.15 outdoors and 0.04 indoors"},
          {"classes", text, "A file with lines of a point's label and its class; other labels are unknown"}};
}

inline Importers cloud_importers() {
  using enum ImportOption::Type;
  Importer importer{.name = "cloud", .role = Importer::Role::makes_map, .options = cloud_options()};
  importer.extensions.assign(cloud_extensions.begin(), cloud_extensions.end());
  importer.options.push_back({"columns", text, "What a .xyz or .bin file holds, as in: x,y,z,intensity,_,label"});
  importer.options.push_back({"point_labels", text, "A SemanticKITTI .label file, or text with a label a line"});
  return {importer};
}

}  // namespace rsmap::sensors
