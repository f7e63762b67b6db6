#include "vision/cameras/sight.hpp"

#include "points/store.hpp"

namespace rsmap::sensors {
namespace {

/// The nearest depth in each small square of an image.
class DepthBuffer {
 public:
  DepthBuffer(const Lens& lens, bool is_one_row)
      : cell_px_(std::max(1.0, lens.fx / 300)),
        nearest_m_(is_one_row ? 1 : cvCeil(lens.size.height / cell_px_) + 1, cvCeil(lens.size.width / cell_px_) + 1,
                   INFINITY) {}

  void cover(const SeenPoint& point, double side_px) {
    // One cell at least, to close the gaps between a lidar's rings.
    const int reach = std::clamp(cvRound(side_px / 2 / cell_px_), 1, 30);
    const cv::Point middle = cell_of(point.pixel);
    const cv::Rect square =
        cv::Rect(middle.x - reach, middle.y - reach, 2 * reach + 1, 2 * reach + 1) & cv::Rect({}, nearest_m_.size());
    for (int y = square.y; y < square.br().y; ++y) {
      float* row = nearest_m_[y];
      for (int x = square.x; x < square.br().x; ++x) row[x] = std::min(row[x], point.depth_m);
    }
  }

  [[nodiscard]] float nearest_m(cv::Point2f pixel) const { return nearest_m_(cell_of(pixel)); }

 private:
  [[nodiscard]] cv::Point cell_of(cv::Point2f pixel) const {
    return {cvFloor((pixel.x + 0.5) / cell_px_), std::min(cvFloor((pixel.y + 0.5) / cell_px_), nearest_m_.rows - 1)};
  }

  double cell_px_;
  cv::Mat1f nearest_m_;
};

}  // namespace

SurfacePoints points_of_cloud(Database& database, std::int64_t cloud_id) {
  StoredCloud stored = load_cloud(database, cloud_id);
  const auto [voxel_m] = database.query<double>("SELECT voxel_m FROM cloud WHERE id = ?", cloud_id).at(0);
  return {stored.cloud.origin_m, std::move(stored.cloud.points), std::move(stored.rows.segment_ids), voxel_m};
}

SurfacePoints points_of_beams(Database& database, std::int64_t map_id, double laser_z) {
  SurfacePoints surface{.spacing_m = 0.04, .are_beams = true};
  const auto add = [&](std::int64_t id, double x, double y) {
    if (surface.points.empty()) surface.origin_m = {x, y, laser_z};
    surface.points.emplace_back(x - surface.origin_m.x, y - surface.origin_m.y, 0);
    surface.primitive_ids.push_back(id);
  };
  for (const auto& [id, x1, y1, x2, y2] : database.query<std::int64_t, double, double, double, double>(
           "SELECT id, x1, y1, x2, y2 FROM scan_line WHERE map_id = ?", map_id)) {
    const int count = cvCeil(std::hypot(x2 - x1, y2 - y1) * 2 / surface.spacing_m);
    for (int i = 0; i < count; ++i) add(id, std::lerp(x1, x2, (i + 0.5) / count), std::lerp(y1, y2, (i + 0.5) / count));
  }
  for (const auto& [id, x, y, radius_m] : database.query<std::int64_t, double, double, double>(
           "SELECT id, x, y, r FROM (SELECT id, radius_m AS r FROM scan_circle WHERE map_id = ?1 UNION ALL "
           "SELECT id, spread_m FROM scan_point WHERE map_id = ?1) JOIN primitive USING (id)",
           map_id)) {
    const int count = std::max(6, cvCeil(4 * CV_PI * radius_m / surface.spacing_m));
    for (int i = 0; i < count; ++i) {
      add(id, x + radius_m * std::cos(2 * CV_PI * i / count), y + radius_m * std::sin(2 * CV_PI * i / count));
    }
  }
  return surface;
}

std::vector<SeenPoint> visible_points(const SurfacePoints& surface, const Lens& lens, const cv::Affine3d& pose,
                                      const cv::Mat1f& depth_m) {
  const cv::Affine3f to_camera = pose.inv() * cv::Affine3d(cv::Matx33d::eye(), cv::Vec3d(surface.origin_m));
  std::vector<cv::Point3f> points(surface.points.size());
  std::ranges::transform(surface.points, points.begin(), [&](const cv::Point3f& point) { return to_camera * point; });
  const std::vector<cv::Point2f> pixels = lens.project(points);

  std::vector<SeenPoint> seen;
  DepthBuffer buffer(lens, surface.are_beams);
  for (size_t i = 0; i < points.size(); ++i) {
    if (std::isnan(pixels[i].x)) continue;
    seen.push_back({pixels[i], points[i].z, surface.primitive_ids[i]});
    buffer.cover(seen.back(), lens.fx * surface.spacing_m / points[i].z);
  }
  std::erase_if(seen, [&](const SeenPoint& point) {
    // A surface at a glancing angle must not hide itself.
    const double slack_m = 2 * surface.spacing_m + (surface.are_beams ? 0.04 : 0.12) * point.depth_m;
    const float reading_m = depth_m.empty() ? 0 : depth_m(cv::Point(point.pixel));
    return point.depth_m > buffer.nearest_m(point.pixel) + slack_m ||
           (reading_m > 0 && point.depth_m > reading_m + slack_m);
  });
  std::ranges::stable_sort(seen, {}, &SeenPoint::primitive_id);
  return seen;
}

}  // namespace rsmap::sensors
