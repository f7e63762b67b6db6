#include "store/scans.hpp"

#include <fmt/core.h>

#include "scans/shapes.hpp"
#include "store/store.hpp"

namespace rsmap::sensors {
namespace {

void store_poses(Database& database, std::int64_t map_id, const std::vector<Scan>& scans) {
  Statement insert = database.prepare("INSERT INTO scan_pose VALUES (?, ?, ?, ?, ?, ?, ?)");
  int number = 0;
  for (const Scan& scan : scans) {
    insert.with(map_id, ++number, scan.time_ns, scan.frame, scan.position.x, scan.position.y, scan.yaw).finish();
  }
}

class ShapeWriter {
 public:
  ShapeWriter(Database& database, std::int64_t map_id, const OccupancyGrid& grid)
      : database_(database),
        map_id_(map_id),
        grid_(grid),
        regions_(paint_regions(database, map_id, grid.cells.size(), "id")),
        primitives_(database, map_id) {}

  void write(const std::vector<LineShape>& lines) {
    Statement insert = prepare("scan_line", "length_m, yaw, x1, y1, x2, y2, thickness_m");
    const std::int64_t first_id = primitives_.last_id() + 1;
    for (const LineShape& line : lines) {
      const Surface& surface = line.surface;
      const cv::Point2d middle = (surface.right + surface.left) / 2;
      const cv::Point2d along = surface.along();
      add(insert, "scan_line", middle, region_near(middle + surface.facing * 0.15), line.support,
          surface.echoes.line_error(), surface.length_m(), std::atan2(along.y, along.x), surface.right.x,
          surface.right.y, surface.left.x, surface.left.y, thickness_m(middle, surface.facing));
    }
    Statement link = database_.prepare("INSERT INTO scan_line_end VALUES (?, ?, ?, ?, ?)");
    std::int64_t id = first_id;
    for (const LineShape& line : lines) {
      for (const int end : {1, 2}) {
        const std::optional<Continuation>& next = end == 1 ? line.right : line.left;
        if (next) link.with(id, end, first_id + std::int64_t(next->line), next->gap_m, next->recess_m).finish();
      }
      ++id;
    }
  }

  void write(const std::vector<CircleShape>& circles) {
    Statement insert = prepare("scan_circle", "radius_m, outline");
    for (const CircleShape& shape : circles) {
      const CircleFit& circle = shape.circle;
      add(insert, "scan_circle", circle.centre, region_near(circle.centre), shape.support, circle.error,
          circle.radius_m, shape.outline);
    }
  }

  void write(const std::vector<PointShape>& points) {
    Statement insert = prepare("scan_point", "spread_m");
    for (const PointShape& point : points) {
      const cv::Point2d centre = point.echoes.mean();
      add(insert, "scan_point", centre, region_near(centre), point.support, point.echoes.line_error(),
          point.echoes.spread());
    }
  }

 private:
  Statement prepare(std::string_view table, std::string_view own_columns) {
    const std::string columns =
        fmt::format("id, map_id, region_id, echoes, scans, range_m, seen_through, residual_m, {}", own_columns);
    std::string parameters = "?";
    for (const char letter : columns) parameters += letter == ',' ? ", ?" : "";
    return database_.prepare(fmt::format("INSERT INTO {} ({}) VALUES ({})", table, columns, parameters));
  }

  template <class... Own>
  void add(Statement& insert, std::string_view kind, cv::Point2d position, std::optional<int> region,
           const Support& support, double error, const Own&... own) {
    insert
        .with(primitives_.add(kind, position), map_id_, region, support.echoes, support.scans,
              support.total_range_m / support.echoes, support.looks.through_share(), std::sqrt(error / support.echoes),
              own...)
        .finish();
  }

  template <class T>
  [[nodiscard]] T at(const cv::Mat_<T>& image, cv::Point2d position, T outside) const {
    const cv::Point cell = grid_.to_pixel(position);
    return cv::Rect({}, image.size()).contains(cell) ? image(cell) : outside;
  }

  [[nodiscard]] std::optional<int> region_near(cv::Point2d position) const {
    for (int ring = 0; ring <= 7; ++ring) {
      for (int eighth = 0; eighth < 8; ++eighth) {
        const cv::Point2d step = OccupancyGrid::rotated({0.1 * ring, 0}, eighth * CV_PI / 4);
        if (const int region = at(regions_, position + step, 0); region != 0) return region;
      }
    }
    return {};
  }

  [[nodiscard]] double thickness_m(cv::Point2d middle, cv::Point2d facing) const {
    constexpr int steps = 40;
    int step = 2;
    while (step < steps && at(grid_.cells, middle - facing * step / steps, unknown_cell) != free_cell) ++step;
    return static_cast<double>(step) / steps;
  }

  Database& database_;
  std::int64_t map_id_;
  const OccupancyGrid& grid_;
  cv::Mat1i regions_;
  PrimitiveTable primitives_;
};

}  // namespace

void store_scans(Database& database, std::int64_t map_id, const Recording& recording) {
  store_poses(database, map_id, recording.scans);
  const Shapes shapes = find_shapes(recording.scans);
  ShapeWriter writer(database, map_id, recording.grid);
  writer.write(shapes.lines);
  writer.write(shapes.circles);
  writer.write(shapes.points);
}

}  // namespace rsmap::sensors
