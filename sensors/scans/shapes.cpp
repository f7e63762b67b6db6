#include "scans/shapes.hpp"

#include <bit>

namespace rsmap::sensors {
namespace {

constexpr double claim_step_m = 0.025;
/// Echoes this near to a shape are taken for its noise.
constexpr double claim_m = 0.1;
constexpr double point_radius_m = 0.2;
constexpr int least_point_echoes = 3;

/// Gathers the echoes that no line or circle accounts for.
std::vector<PointShape> find_points(const std::vector<Scan>& scans, const Claims& claims) {
  std::vector<PointShape> points;
  CellMap<std::vector<size_t>> index(2 * point_radius_m);
  const auto nearest = [&](cv::Point2d echo) {
    std::pair best(point_radius_m, points.size());
    index.around(echo, point_radius_m, [&](const std::vector<size_t>& nearby) {
      for (const size_t point : nearby) best = std::min(best, {cv::norm(points[point].echoes.mean() - echo), point});
    });
    return best.second;
  };
  for (const Scan& scan : scans) {
    Stretch{&scan, 0, scan.beams() - 1}.for_each_echo([&](cv::Point2d echo) {
      if (claims.holds(echo)) return;
      const size_t point = nearest(echo);
      if (point == points.size()) {
        points.emplace_back();
        index[echo].push_back(point);
      }
      points[point].echoes.add(echo);
      points[point].support.add(scan, echo);
    });
  }
  std::erase_if(points, [](const PointShape& point) { return point.support.echoes < least_point_echoes; });
  for (PointShape& point : points) {
    const cv::Point2d centre = point.echoes.mean();
    point.support.looks = Witnesses(scans, centre, 0).at_disc(centre, 0);
  }
  // Lone echoes in open space come from beams that clipped an edge.
  std::erase_if(points, [](const PointShape& point) {
    return point.support.looks.through_share() > 0.9 && point.support.echoes < 2 * point.support.scans;
  });
  return points;
}

}  // namespace

void Claims::add_line(const Surface& surface) {
  const std::uint16_t side = side_of(surface.facing);
  const std::uint16_t sides = side | std::rotl(side, 1) | std::rotr(side, 1);
  const int across = std::lround(claim_m / claim_step_m);
  for (int step = 0; step * claim_step_m <= surface.length_m(); ++step) {
    for (int depth = -across; depth <= across; ++depth) {
      sides_[surface.right + (surface.along() * step + surface.facing * depth) * claim_step_m] |= sides;
    }
  }
}

void Claims::add_disc(cv::Point2d centre, double radius_m) {
  const int reach = std::lround((radius_m + claim_m / 2) / claim_step_m);
  for (int x = -reach; x <= reach; ++x) {
    for (int y = -reach; y <= reach; ++y) {
      if (x * x + y * y <= reach * reach) sides_[centre + cv::Point2d(x, y) * claim_step_m] = 0xFFFF;
    }
  }
}

bool Claims::holds(cv::Point2d point, cv::Point2d facing) const {
  const std::uint16_t* sides = sides_.find(point);
  return sides && (*sides & side_of(facing)) != 0;
}

Shapes find_shapes(const std::vector<Scan>& scans) {
  Sightings sightings = cut_scans(scans);
  Claims claims;
  Shapes shapes;
  shapes.circles = find_circles(sightings.arcs, scans, claims);
  shapes.lines = find_lines(merge_surfaces(std::move(sightings.surfaces)), scans, claims);
  for (const CircleShape& shape : shapes.circles) claims.add_disc(shape.circle.centre, shape.circle.radius_m);
  shapes.points = find_points(scans, claims);
  return shapes;
}

}  // namespace rsmap::sensors
