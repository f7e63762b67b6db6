#include "flat_world.hpp"

#include "scans/fitting.hpp"

namespace rsmap::simulator {

void FlatWorld::add_box(cv::Point2d centre, double yaw, cv::Size2d size_m, int owner) {
  const cv::Point2d along = heading_of(yaw) * (size_m.width / 2);
  const cv::Point2d across = sensors::turned_left(heading_of(yaw)) * (size_m.height / 2);
  for (const double side : {-1, 1}) {
    add_edge(centre + side * along - across, centre + side * along + across, owner);
    add_edge(centre + side * across - along, centre + side * across + along, owner);
  }
}

void FlatWorld::add(const FlatWorld& other, cv::Point2d shift) {
  for (const Disc& disc : other.discs_) add_disc(disc.centre + shift, disc.radius_m, disc.owner);
  for (const Edge& edge : other.edges_) add_edge(edge.from + shift, edge.to + shift, edge.owner);
}

std::vector<int> FlatWorld::cast(sensors::Scan& scan, double reach_m) const {
  std::vector<int> owners(scan.beams(), -1);
  for (int beam = 0; beam < scan.beams(); ++beam) {
    const cv::Point2d way = scan.direction(beam);
    double nearest_m = reach_m;
    const auto meet = [&](double range_m, int owner) {
      if (range_m > 0.05 && range_m < nearest_m) std::tie(nearest_m, owners[beam]) = std::pair(range_m, owner);
    };
    for (const Disc& disc : discs_) {
      const cv::Point2d to_centre = disc.centre - scan.position;
      const double half_chord_m2 = disc.radius_m * disc.radius_m - std::pow(way.cross(to_centre), 2);
      if (half_chord_m2 > 0) meet(way.dot(to_centre) - std::sqrt(half_chord_m2), disc.owner);
    }
    for (const Edge& edge : edges_) {
      const cv::Point2d from = edge.from - scan.position;
      const cv::Point2d to = edge.to - scan.position;
      if (way.cross(from) * way.cross(to) < 0) meet(from.cross(to) / way.cross(to - from), edge.owner);
    }
    scan.ranges_m[beam] = owners[beam] < 0 ? NAN : static_cast<float>(nearest_m);
  }
  return owners;
}

void Traveller::set_out(cv::Point2d from, cv::Point2d to, double speed) {
  position = from;
  goal = to;
  cruise_speed = speed;
  yaw = std::atan2(to.y - from.y, to.x - from.x);
  velocity = heading_of(yaw) * speed;
}

void Traveller::advance(double seconds, cv::Point2d push, cv::Rect2f area, Random& random) {
  if (cruise_speed == 0) return;
  const int steps = cvCeil(seconds / 0.05);
  const double step_s = seconds / steps;
  for (int step = 0; step < steps; ++step) {
    if (!area.empty() && cv::norm(goal - position) < 0.7) goal = random.inside(area);
    waits_s = random.chance(stops_per_s * step_s) ? random.between(1, 5) : waits_s - step_s;
    const cv::Point2d wanted = (goal - position) * (waits_s > 0 ? 0 : cruise_speed / cv::norm(goal - position));
    velocity += ((wanted - velocity) / lag_s + push) * step_s;
    position += velocity * step_s;
  }
  if (speed() > 0.2) yaw = std::atan2(velocity.y, velocity.x);
}

cv::Point2d shyness(cv::Point2d own, cv::Point2d other) {
  const double apart_m = cv::norm(own - other);
  return apart_m == 0 ? cv::Point2d() : (own - other) * (5 * std::exp(-apart_m * apart_m / 0.25) / apart_m);
}

}  // namespace rsmap::simulator
