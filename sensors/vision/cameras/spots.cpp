#include "vision/cameras/spots.hpp"

namespace rsmap::sensors {
namespace {

/// How far a thing may be from the floor that it belongs to, as at the back of a counter.
constexpr double reach_m = 1.5;

/// 0 if there is none within reach.
int region_of(const ObjectSpot& spot, const OccupancyGrid& grid, const cv::Mat1i& regions) {
  const cv::Point2d start = grid.to_pixel(spot.position_m);
  const int reach = cvCeil(reach_m / grid.resolution_m);
  const auto region_at = [&](cv::Point2d pixel) {
    const bool is_inside = cv::Rect2d(0, 0, regions.cols - 1, regions.rows - 1).contains(pixel);
    return is_inside ? regions(cv::Point(pixel)) : 0;
  };
  if (spot.seen_from_m) {
    const cv::Point2d way = grid.to_pixel(*spot.seen_from_m) - start;
    // An error in depth may put what hangs on a wall beyond it, so the search starts a little short.
    for (double step = std::min(0.2 / grid.resolution_m, cv::norm(way) / 2);
         step < std::min<double>(reach, cv::norm(way)); ++step) {
      if (const int region = region_at(start + way * (step / cv::norm(way)))) return region;
    }
  }
  int nearest = 0;
  int least = reach * reach;
  for (int y = -reach; y <= reach; ++y) {
    for (int x = -reach; x <= reach; ++x) {
      if (x * x + y * y >= least) continue;
      if (const int region = region_at(start + cv::Point2d(x, y)))
        std::tie(nearest, least) = std::pair(region, x * x + y * y);
    }
  }
  return nearest;
}

}  // namespace

std::optional<OccupancyGrid> grid_frame(Database& database, std::int64_t map_id) {
  const auto rows = database.query<int, int, double, double, double, double>(
      "SELECT width, height, resolution_m, origin_x, origin_y, origin_yaw FROM grid WHERE map_id = ?", map_id);
  if (rows.empty()) return {};
  const auto& [width, height, resolution_m, x, y, yaw] = rows[0];
  return OccupancyGrid{cv::Mat1b(height, width), resolution_m, {x, y}, yaw};
}

void store_spots(Database& database, std::int64_t map_id, const std::vector<ObjectSpot>& spots) {
  if (spots.empty()) return;
  const std::optional<OccupancyGrid> grid = grid_frame(database, map_id);
  const cv::Mat1i regions = grid ? paint_regions(database, map_id, grid->cells.size(), "id") : cv::Mat1i();
  PrimitiveTable primitives(database, map_id);
  Statement insert = database.prepare("INSERT INTO object_spot VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?)");
  for (const ObjectSpot& spot : spots) {
    insert
        .with(primitives.add("object_spot", spot.position_m), map_id, spot.detection_id,
              grid ? region_of(spot, *grid, regions) : 0, spot.label, spot.z, spot.yaw, spot.width_m, spot.height_m)
        .finish();
  }
}

}  // namespace rsmap::sensors
