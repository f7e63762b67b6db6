#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <vector>

namespace rsmap::sensors {

/// The middle line of a street, a path or an aisle.
struct StreetWay {
  /// "street", "pavement" or "parking"
  std::string type;
  std::optional<std::string> name;
  double width_m = 0;
  /// Lines at different levels cross without meeting.
  double level = 0;
  /// As the file has them.
  std::vector<cv::Point2d> positions;
};

struct StreetFile {
  std::vector<StreetWay> ways;
  /// Whether the file says that its coordinates are not degrees.
  bool is_in_metres = false;
};

/// Reads the lines of a GeoJSON file, and those of their properties that OpenStreetMap defines.
StreetFile read_street_file(const std::filesystem::path& path);

}  // namespace rsmap::sensors
