#include <algorithm>
#include <bit>

#include "scans/shapes.hpp"

namespace rsmap::sensors {
namespace {

/// Sightings of one circle, in the order of their scans.
struct ArcGroup {
  CircleFit mean;
  std::vector<Stretch> stretches;
};

std::vector<ArcGroup> group_arcs(const std::vector<Arc>& arcs) {
  std::vector<ArcGroup> groups;
  CellMap<std::vector<size_t>> index(1);
  for (const Arc& arc : arcs) {
    // Two circles are one if the smaller's centre lies well inside the larger.
    std::pair best(1.0, groups.size());
    index.around(arc.circle.centre, 0.5, [&](const std::vector<size_t>& nearby) {
      for (const size_t group : nearby) {
        const CircleFit& mean = groups[group].mean;
        if (groups[group].stretches.back().scan == arc.stretch.scan) continue;
        const double reach_m = std::max({0.1, mean.radius_m, arc.circle.radius_m});
        best = std::min(best, {cv::norm(mean.centre - arc.circle.centre) / reach_m, group});
      }
    });
    if (best.second == groups.size()) {
      groups.emplace_back();
      index[arc.circle.centre].push_back(best.second);
    }
    ArcGroup& group = groups[best.second];
    group.stretches.push_back(arc.stretch);
    const double share = 1.0 / static_cast<double>(group.stretches.size());
    group.mean.centre += (arc.circle.centre - group.mean.centre) * share;
    group.mean.radius_m += (arc.circle.radius_m - group.mean.radius_m) * share;
  }
  return groups;
}

CircleShape measure(const ArcGroup& group, const std::vector<Scan>& scans) {
  CircleShape shape{group.mean};
  std::vector<cv::Point2d> echoes;
  for (const Stretch& stretch : group.stretches) {
    stretch.for_each_echo([&](cv::Point2d echo) {
      echoes.push_back(echo);
      shape.support.add(*stretch.scan, echo);
    });
  }
  // All echoes together fix the radius best, unless the thing moved and left a smear.
  const CircleFit joint = fit_circle(echoes, group.mean);
  if (cv::norm(joint.centre - group.mean.centre) < group.mean.radius_m / 2) shape.circle = joint;
  shape.circle.error = 0;
  std::uint16_t sectors = 0;
  for (const cv::Point2d& echo : echoes) {
    const cv::Point2d spoke = echo - shape.circle.centre;
    shape.circle.error += std::pow(cv::norm(spoke) - shape.circle.radius_m, 2);
    sectors |= side_of(spoke);
  }
  shape.outline = std::popcount(sectors) / 16.0;
  shape.support.looks = Witnesses(scans, shape.circle.centre, 0).at_disc(shape.circle.centre, shape.circle.radius_m);
  return shape;
}

}  // namespace

std::vector<CircleShape> find_circles(const std::vector<Arc>& arcs, const std::vector<Scan>& scans, Claims& claims) {
  // Counts the echoes that were near enough for a scan to tell their shape.
  CellMap<int> echoes(0.05);
  for (const Scan& scan : scans) {
    for (int beam = 0; beam < scan.beams(); ++beam) {
      if (scan.ranges_m[beam] * std::abs(scan.angle_step) < 0.06) ++echoes[scan.echo(beam)];
    }
  }
  std::vector<CircleShape> circles;
  for (const ArcGroup& group : group_arcs(arcs)) {
    const CircleShape shape = measure(group, scans);
    int nearby = 0;
    echoes.around(shape.circle.centre, shape.circle.radius_m, [&](int count) { nearby += count; });
    // A corner or the end of a wall looks round from a few spots only.
    const bool is_round = shape.support.echoes >= 0.35 * nearby;
    const bool is_gone = shape.support.looks.through_share() > 0.5;
    if (is_round && !is_gone) claims.add_disc(shape.circle.centre, shape.circle.radius_m);
    if (is_round || is_gone) circles.push_back(shape);
  }
  return circles;
}

}  // namespace rsmap::sensors
