#pragma once

#include "store/store.hpp"

namespace rsmap::sensors {

/// A row of object_spot, with its primitive's position.
struct ObjectSpot {
  std::string label;
  cv::Point2d position_m;
  std::optional<double> z;
  std::optional<double> yaw;
  std::optional<double> width_m;
  std::optional<double> height_m;
  std::optional<std::int64_t> detection_id;
  /// It belongs to the floor on this side of it.
  std::optional<cv::Point2d> seen_from_m;
};

/// Where a map's grid lies. Its cells have the right size, but no values.
std::optional<OccupancyGrid> grid_frame(Database& database, std::int64_t map_id);

void store_spots(Database& database, std::int64_t map_id, const std::vector<ObjectSpot>& spots);

}  // namespace rsmap::sensors
