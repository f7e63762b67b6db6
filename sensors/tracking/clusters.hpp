#pragma once

#include <rsmap/database.hpp>

#include "features/features.hpp"
#include "tracking/laser_view.hpp"

namespace rsmap::sensors {

/// Neighbouring echoes of one scan that are narrow enough to be a person's legs.
struct EchoCluster {
  std::vector<int> beams;
  /// In the laser's frame.
  std::vector<cv::Point2d> points;
  cv::Point2d centre;
  /// Columns of scan_cluster.
  Features features;
  /// Its primitive's, once it is stored.
  std::int64_t id = 0;
};

/// The clusters of one scan, with the features of their shapes and surroundings.
std::vector<EchoCluster> find_clusters(const LaserView& view);

/// Adds the clusters of the scans to scan_cluster, and shows each to `stored`. The scans need their times.
void store_clusters(Database& database, std::int64_t map_id, const std::vector<Scan>& scans,
                    const std::function<void(const Scan&, const EchoCluster&)>& stored = {});

}  // namespace rsmap::sensors
