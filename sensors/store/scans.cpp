#include "store/scans.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <set>

#include "scans/grid_outline.hpp"
#include "scans/grid_probe.hpp"
#include "scans/relations.hpp"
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
  ShapeWriter(Database& database, std::int64_t map_id, const OccupancyGrid& grid, const Shapes& shapes)
      : database_(database),
        map_id_(map_id),
        shapes_(shapes),
        index_(shapes.lines),
        probe_(grid, paint_regions(database, map_id, grid.cells.size(), "id * (kind = 'region')")),
        primitives_(database, map_id),
        first_line_id_(primitives_.last_id() + 1),
        insert_link_(database.prepare("INSERT INTO scan_link VALUES (?, ?, ?, ?, ?, ?, ?)")) {}

  void write() {
    std::vector<LineContext> contexts(shapes_.lines.size());
    tbb::parallel_for(size_t{0}, contexts.size(), [&](size_t line) { contexts[line] = index_.context_of(line); });
    write_lines(contexts);
    write_ends_and_links(contexts);
    write_circles();
    write_points();
  }

 private:
  void write_lines(const std::vector<LineContext>& contexts) {
    Statement insert = prepare("scan_line",
                               "length_m, yaw, x1, y1, x2, y2, behind_id, thickness_m, depth_m, level_m, before_m, "
                               "far_before_m, behind_m, far_behind_m, squareness");
    for (size_t line = 0; line < contexts.size(); ++line) {
      const Surface& surface = shapes_.lines[line].surface;
      const LineContext& context = contexts[line];
      const cv::Point2d middle = (surface.right + surface.left) / 2;
      const cv::Point2d along = surface.along();
      add(insert, "scan_line", middle, probe_.region_faced(surface), shapes_.lines[line].support,
          surface.echoes.line_error(), surface.length_m(), std::atan2(along.y, along.x), surface.right.x,
          surface.right.y, surface.left.x, surface.left.y, probe_.region_ahead(middle, -surface.facing),
          probe_.run_m(middle, -surface.facing, false, 0.05, 1), probe_.run_m(middle, surface.facing, true, 0.15, 4),
          context.level_m, context.before_m, context.far_before_m, context.behind_m, context.far_behind_m,
          context.squareness);
    }
  }

  void write_ends_and_links(const std::vector<LineContext>& contexts) {
    Statement insert = database_.prepare("INSERT INTO scan_line_end VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (size_t line = 0; line < contexts.size(); ++line) {
      const Surface& surface = shapes_.lines[line].surface;
      const std::int64_t id = id_of(line);
      for (const int end : {0, 1}) {
        const cv::Point2d past =
            end == 0 ? surface.right - surface.along() * 0.15 : surface.left + surface.along() * 0.15;
        const double rise_m = probe_.rise_m(past, surface.facing);
        if (const std::optional<LineLink>& next = contexts[line].next[end]) {
          const Surface& other = shapes_.lines[next->line].surface;
          insert.with(id, end + 1, rise_m, other.length_m(), next->gap_m, next->offset_m,
                      -other.offset((surface.right + surface.left) / 2));
        } else {
          insert.with(id, end + 1, rise_m, nullptr, nullptr, nullptr, nullptr);
        }
        insert.finish();
      }
      for (const LineLink& link : contexts[line].links) {
        // Each face of a pair finds the other.
        if (link.relation == "back" && link.line < line) continue;
        const cv::Point2d next = shapes_.lines[link.line].surface.right;
        write_link(id, link, link.relation == "along" ? probe_.open_m(surface.left, next, -surface.facing) : 0);
      }
      for (const int region : other_regions(surface)) insert_link_.with(id, region, "faces", 0, 0, 0, 0).finish();
    }
  }

  void write_circles() {
    Statement insert = prepare("scan_circle", "radius_m, outline");
    for (const CircleShape& shape : shapes_.circles) {
      const CircleFit& circle = shape.circle;
      add(insert, "scan_circle", circle.centre, probe_.region_near(circle.centre), shape.support, circle.error,
          circle.radius_m, shape.outline);
      if (const auto link = index_.nearest_to(circle.centre)) write_link(primitives_.last_id(), *link);
    }
  }

  void write_points() {
    Statement insert = prepare("scan_point", "spread_m");
    for (const PointShape& point : shapes_.points) {
      const cv::Point2d centre = point.echoes.mean();
      add(insert, "scan_point", centre, probe_.region_near(centre), point.support, point.echoes.line_error(),
          point.echoes.spread());
      if (const auto link = index_.nearest_to(centre)) write_link(primitives_.last_id(), *link);
    }
  }

  [[nodiscard]] std::int64_t id_of(size_t line) const { return first_line_id_ + static_cast<std::int64_t>(line); }

  void write_link(std::int64_t id, const LineLink& link, double open_m = 0) {
    insert_link_.with(id, id_of(link.line), link.relation, link.gap_m, link.offset_m, link.turn, open_m).finish();
  }

  /// The regions along a line, but for the one at its middle.
  [[nodiscard]] std::set<int> other_regions(const Surface& surface) const {
    const int samples = static_cast<int>(surface.length_m());
    std::set<int> regions;
    for (int i = 0; i < samples; ++i) {
      const cv::Point2d spot = surface.right + (surface.left - surface.right) * (i + 0.5) / samples;
      if (const auto region = probe_.region_ahead(spot, surface.facing)) regions.insert(*region);
    }
    regions.erase(probe_.region_faced(surface).value_or(0));
    return regions;
  }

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

  Database& database_;
  std::int64_t map_id_;
  const Shapes& shapes_;
  LineIndex index_;
  GridProbe probe_;
  PrimitiveTable primitives_;
  std::int64_t first_line_id_;
  Statement insert_link_;
};

}  // namespace

void store_scans(Database& database, std::int64_t map_id, const Recording& recording) {
  store_poses(database, map_id, recording.scans);
  ShapeWriter(database, map_id, recording.grid, find_shapes(recording.scans)).write();
}

void store_outline(Database& database, std::int64_t map_id, const OccupancyGrid& grid) {
  ShapeWriter(database, map_id, grid, shapes_of_grid(grid)).write();
}

}  // namespace rsmap::sensors
