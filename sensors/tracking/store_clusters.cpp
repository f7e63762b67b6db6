#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

#include "store/feature_table.hpp"
#include "store/store.hpp"
#include "tracking/clusters.hpp"

namespace rsmap::sensors {
namespace {

/// Scans that follow each other more closely show nothing new of someone who walks.
constexpr std::int64_t least_interval_ns = 65'000'000;
constexpr double stride_m = 0.5;

std::int64_t time_of(const LaserView& view) { return view.scan().time_ns.value_or(0); }

/// Each laser's scans, by time.
std::map<std::string, std::vector<LaserView>> views_by_laser(const std::vector<Scan>& scans) {
  std::vector<std::reference_wrapper<const Scan>> by_time(scans.begin(), scans.end());
  std::ranges::stable_sort(by_time, {}, &Scan::time_ns);
  std::map<std::string, std::vector<LaserView>> lasers;
  for (const Scan& scan : by_time) {
    if (!scan.time_ns) throw Error("people are tracked by the scans' times, and a scan has none");
    std::vector<LaserView>& views = lasers[scan.frame];
    if (views.empty() || *scan.time_ns - time_of(views.back()) >= least_interval_ns) views.emplace_back(scan);
  }
  return lasers;
}

/// The first scans that are so many seconds before and after `own`.
std::vector<const LaserView*> witnesses_of(const LaserView& own, std::span<const LaserView> views,
                                           std::initializer_list<double> seconds) {
  std::vector<const LaserView*> witnesses;
  for (const double away_s : seconds) {
    const std::int64_t away_ns = std::llround(away_s * 1e9);
    const auto after = std::ranges::lower_bound(views, time_of(own) + away_ns, {}, time_of);
    const auto before = std::ranges::upper_bound(views, time_of(own) - away_ns, {}, time_of);
    if (after != views.end()) witnesses.push_back(&*after);
    if (before != views.begin()) witnesses.push_back(&before[-1]);
  }
  return witnesses;
}

Fates fates_of(const EchoCluster& cluster, const LaserView& own, std::span<const LaserView* const> witnesses) {
  Fates fates;
  for (const LaserView* witness : witnesses) witness->follow(own, cluster.points, fates);
  return fates;
}

/// The share of its beams that have the same range in the other scans.
double riding_share(const EchoCluster& cluster, const LaserView& own, std::span<const LaserView* const> witnesses) {
  Fates fates;
  for (const LaserView* witness : witnesses) {
    for (const int beam : cluster.beams) {
      ++fates.echoes;
      fates.stayed += witness->scan().has_echo(beam) && cv::norm(witness->echo(beam) - own.echo(beam)) < 0.04;
    }
  }
  return fates.share(fates.stayed);
}

std::vector<EchoCluster> moving_clusters(const LaserView& view, std::span<const LaserView> views) {
  std::vector<EchoCluster> clusters = find_clusters(view);
  const auto near = witnesses_of(view, views, {0.24});
  const auto far = witnesses_of(view, views, {0.6, 1.3});
  for (EchoCluster& cluster : clusters) {
    const Fates soon = fates_of(cluster, view, near);
    const Fates later = fates_of(cluster, view, far);
    cluster.features.insert(cluster.features.end(), {{"gone_soon", soon.share(soon.gone)},
                                                     {"stays_soon", soon.share(soon.stayed)},
                                                     {"gone_later", later.share(later.gone)},
                                                     {"stays_later", later.share(later.stayed)},
                                                     {"lost_later", later.share(later.lost)},
                                                     {"rides", riding_share(cluster, view, far)}});
  }
  return clusters;
}

/// The id of the nearest cluster within a stride, and its distance.
std::pair<std::optional<std::int64_t>, std::optional<double>> nearest(std::span<const EchoCluster> clusters,
                                                                      cv::Point2d point) {
  const auto distance_m = [&](const EchoCluster& cluster) { return cv::norm(cluster.centre - point); };
  const auto found = std::ranges::min_element(clusters, {}, distance_m);
  if (found == clusters.end() || distance_m(*found) > stride_m) return {};
  return {found->id, distance_m(*found)};
}

}  // namespace

void store_clusters(Database& database, std::int64_t map_id, const std::vector<Scan>& scans,
                    const std::function<void(const Scan&, const EchoCluster&)>& stored) {
  PrimitiveTable primitives(database, map_id);
  FeatureTable table(database, "scan_cluster", "id, map_id, time_ns, sensor, previous_id, shift_m");
  for (auto& laser : views_by_laser(scans)) {
    std::vector<LaserView>& views = laser.second;
    steady(views);
    std::vector<std::vector<EchoCluster>> clusters(views.size());
    tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) { clusters[i] = moving_clusters(views[i], views); });
    for (size_t i = 0; i < views.size(); ++i) {
      const Scan& scan = views[i].scan();
      for (EchoCluster& cluster : clusters[i]) {
        const auto [previous_id, shift_m] =
            i == 0 ? nearest({}, {})
                   : nearest(clusters[i - 1], (views[i - 1].pose.inverse() * views[i].pose)(cluster.centre));
        cluster.id = primitives.add("scan_cluster", LaserPose{scan.position, scan.yaw}(cluster.centre));
        table.insert(cluster.features, cluster.id, map_id, scan.time_ns, scan.frame, previous_id, shift_m);
        if (stored) stored(scan, cluster);
      }
    }
  }
}

}  // namespace rsmap::sensors
