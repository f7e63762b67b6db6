#include "tracking/clusters.hpp"

#include <algorithm>
#include <opencv2/core.hpp>

#include "scans/fitting.hpp"

namespace rsmap::sensors {
namespace {

constexpr size_t least_echoes = 3;
constexpr double widest_m = 0.7;
constexpr double jump_m = 0.12;
/// So many beams may stray or be lost within a cluster.
constexpr int most_strays = 2;

std::vector<EchoCluster> group_echoes(const LaserView& view) {
  const Scan& scan = view.scan();
  std::vector<EchoCluster> groups;
  std::vector<size_t> group_of(scan.beams());
  for (int beam = 0; beam < scan.beams(); ++beam) {
    if (!scan.has_echo(beam)) continue;
    const double reach_m = std::max(jump_m, 1.5 * scan.ranges_m[beam] * std::abs(scan.angle_step));
    group_of[beam] = groups.size();
    for (int before = beam - 1 - most_strays; before < beam; ++before) {
      if (!scan.has_echo(before) || cv::norm(view.echo(before) - view.echo(beam)) > reach_m) continue;
      group_of[beam] = std::min(group_of[beam], group_of[before]);
    }
    if (group_of[beam] == groups.size()) groups.emplace_back();
    groups[group_of[beam]].beams.push_back(beam);
    groups[group_of[beam]].points.push_back(view.echo(beam));
  }
  return groups;
}

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Features shape_of(const Scan& scan, const EchoCluster& cluster) {
  std::vector<double> ranges;
  for (const int beam : cluster.beams) ranges.push_back(scan.ranges_m[beam]);
  const size_t count = ranges.size();
  std::vector<double> bends;
  for (size_t i = 2; i < count; ++i) bends.push_back(std::abs(ranges[i - 2] - 2 * ranges[i - 1] + ranges[i]));
  const double range_m = cv::norm(cluster.centre);
  const double width_m = (cluster.beams.back() - cluster.beams.front() + 1) * std::abs(scan.angle_step) * range_m;
  const auto [nearest, farthest] = std::ranges::minmax(ranges);
  const Scatter scatter(cluster.points);
  const CircleFit circle = fit_circle(cluster.points, {cluster.centre * (1 + 0.4 * width_m / range_m), width_m / 2});
  const size_t rim = count / 8;
  const double middle_m = (ranges[count / 2] + ranges[(count - 1) / 2]) / 2;
  return {{"echoes", scatter.count()},
          {"range_m", range_m},
          {"width_m", width_m},
          {"depth_m", farthest - nearest},
          {"spread_m", scatter.spread()},
          {"off_line_m", std::sqrt(scatter.line_error() / scatter.count())},
          {"off_circle_m", std::sqrt(circle.error / scatter.count())},
          {"radius_m", circle.radius_m},
          {"bulge_m", (ranges[rim] + ranges[count - 1 - rim]) / 2 - middle_m},
          {"roughness_m", median(bends)}};
}

Features surroundings_of(const LaserView& view, const EchoCluster& cluster) {
  const Scan& scan = view.scan();
  // The very next beam often lands between the edge and what is behind it.
  const auto step_m = [&](int end, int way) {
    return scan.has_echo(end + 2 * way) ? std::clamp(scan.ranges_m[end + 2 * way] - scan.ranges_m[end], -1.F, 1.F) : 1;
  };
  const auto [least_step_m, most_step_m] =
      std::minmax({step_m(cluster.beams.front(), -1), step_m(cluster.beams.back(), 1)});
  double clearance_m = 1;
  double near_m = 0;
  double around_m = 0;
  for (int beam = 0; beam < scan.beams(); ++beam) {
    const cv::Point2d away = view.echo(beam) - cluster.centre;
    if (!(away.dot(away) < 1) || (beam >= cluster.beams.front() - 1 && beam <= cluster.beams.back() + 1)) continue;
    const double width_m = scan.ranges_m[beam] * std::abs(scan.angle_step);
    clearance_m = std::min(clearance_m, cv::norm(away));
    near_m += cv::norm(away) < 0.4 ? width_m : 0;
    around_m += width_m;
  }
  return {{"least_step_m", least_step_m},
          {"most_step_m", most_step_m},
          {"clearance_m", clearance_m},
          {"near_m", near_m},
          {"around_m", around_m}};
}

}  // namespace

std::vector<EchoCluster> find_clusters(const LaserView& view) {
  std::vector<EchoCluster> clusters = group_echoes(view);
  std::erase_if(clusters, [&](const EchoCluster& cluster) {
    const auto is_far = [&](cv::Point2d point) { return cv::norm(point - cluster.points.front()) > widest_m; };
    return cluster.points.size() < least_echoes || std::ranges::any_of(cluster.points, is_far);
  });
  for (EchoCluster& cluster : clusters) {
    cluster.centre = Scatter(cluster.points).mean();
    cluster.features = shape_of(view.scan(), cluster);
    std::ranges::copy(surroundings_of(view, cluster), std::back_inserter(cluster.features));
  }
  return clusters;
}

}  // namespace rsmap::sensors
