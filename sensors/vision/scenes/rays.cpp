#include "vision/scenes/rays.hpp"

#include <opencv2/imgproc.hpp>

#include "grid/stored.hpp"
#include "store/store.hpp"

namespace rsmap::sensors {
namespace {

constexpr double cell_m = 0.5;

}  // namespace

SceneRays::SceneRays(Database& database, std::int64_t map_id)
    : database_(database),
      map_id_(map_id),
      add_cell_(database.prepare("INSERT INTO scene_cell (map_id, region_id, x, y, area_m2) VALUES (?, ?, ?, ?, ?)")),
      add_ray_(database.prepare("INSERT INTO scene_ray VALUES (?, ?, ?)")),
      grid_(stored_grid(database, map_id)) {
  if (!grid_.cells.empty()) cut_into_cells(paint_regions(database, map_id, grid_.cells.size(), "id"));
}

void SceneRays::cut_into_cells(const cv::Mat1i& regions) {
  const int side = std::max(1, cvRound(cell_m / grid_.resolution_m));
  const cv::Rect image({}, regions.size());
  cell_at_ = cv::Mat1i(regions.size(), -1);
  for (cv::Rect square(0, 0, side, side); square.y < regions.rows; square.y += side) {
    for (square.x = 0; square.x < regions.cols; square.x += side) {
      const std::ptrdiff_t first = std::ssize(cells_);
      const cv::Rect box = square & image;
      for (int pixel = 0; pixel < box.area(); ++pixel) {
        const cv::Point at = box.tl() + cv::Point(pixel % box.width, pixel / box.width);
        if (regions(at) == 0) continue;
        auto cell = std::ranges::find(cells_.begin() + first, cells_.end(), regions(at), &Cell::region);
        if (cell == cells_.end()) cell = cells_.insert(cell, {.region = regions(at)});
        ++cell->pixels;
        cell->pixel_sum += cv::Point2d(at);
        cell_at_(at) = static_cast<int>(cell - cells_.begin());
      }
    }
  }
}

std::optional<int> SceneRays::region_at(cv::Point2d position) const {
  const cv::Point2d pixel = grid_.to_pixel(position) + cv::Point2d(0.5, 0.5);
  if (!cv::Rect2d(0, 0, cell_at_.cols, cell_at_.rows).contains(pixel)) return {};
  const int cell = cell_at_(static_cast<int>(pixel.y), static_cast<int>(pixel.x));
  return cell < 0 ? std::nullopt : std::optional(cells_[cell].region);
}

std::int64_t SceneRays::stored_id(Cell& cell) {
  if (cell.id != 0) return cell.id;
  const cv::Point2d centroid = grid_.to_map(cell.pixel_sum / cell.pixels);
  add_cell_.with(map_id_, cell.region, centroid.x, centroid.y, cell.pixels * std::pow(grid_.resolution_m, 2)).finish();
  return cell.id = database_.last_insert_rowid();
}

void SceneRays::cast(std::int64_t frame_id, const Viewpoint& viewpoint, double view_rad, double range_m) {
  if (!region_at(viewpoint.position)) return;
  const cv::Point from = grid_.to_pixel(viewpoint.position);
  const int rays = cvCeil(view_rad * range_m / (cell_m / 3));
  std::map<int, double> ranges_m;
  for (int ray = 0; ray <= rays; ++ray) {
    const double yaw = viewpoint.yaw + view_rad * (static_cast<double>(ray) / rays - 0.5);
    const cv::Point to = grid_.to_pixel(viewpoint.position + OccupancyGrid::rotated({range_m, 0}, yaw));
    // With diagonal steps a ray would slip through a thin, slanting wall.
    cv::LineIterator line(cell_at_, from, to, 4);
    for (int step = 0, previous = -1; step < line.count; ++step, ++line) {
      const int cell = cell_at_(line.pos());
      const uchar grey = grid_.cells(line.pos());
      if (grey != free_cell && (cell < 0 || grey != unknown_cell)) break;
      if (cell >= 0 && cell != previous) ranges_m.try_emplace(cell, cv::norm(line.pos() - from) * grid_.resolution_m);
      previous = cell;
    }
  }
  for (const auto& [cell, at_m] : ranges_m) add_ray_.with(frame_id, stored_id(cells_[cell]), at_m).finish();
}

}  // namespace rsmap::sensors
