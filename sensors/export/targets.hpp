#pragma once

#include <filesystem>
#include <rsmap/database.hpp>

#include "export/wrong_call.hpp"

namespace rsmap::sensors {

enum class ExportFormat { html, svg, png, labels, geojson, spark_dsg, landmarks, spatiograms, mask, pcd, ply };

struct ExportTarget {
  /// With no format's name, the path's extension says which.
  explicit ExportTarget(const std::string& file, const std::string& format_name = "");

  /// Where a mask's image goes.
  [[nodiscard]] std::filesystem::path mask_image() const {
    return std::filesystem::path(path).replace_extension(".pgm");
  }

  std::filesystem::path path;
  ExportFormat format;
};

/// Throws if a target would replace another, a database, something that one of the database's maps was read from, or
/// one of `inputs`. A mask replaces only an earlier mask, since any ROS map is such a pair of files too.
void refuse_harmful_targets(Database& database, const std::vector<ExportTarget>& targets,
                            const std::vector<std::filesystem::path>& inputs);

}  // namespace rsmap::sensors
