#pragma once

#include "points/segments/groups.hpp"
#include "points/store.hpp"

// The rows of cloud_block. load_cloud() reads them.
namespace rsmap::sensors {

/// Where a cloud's stored positions count from, and in what steps.
struct PointLattice {
  cv::Point3d origin_m;
  double step_m;
};

/// With steps of a micrometre, or the least power of ten at which 32 bits span the cloud.
PointLattice lattice_for(const Cloud& cloud);

void store_blocks(Database& database, const Cloud& cloud, const PointLattice& lattice, const IndexGroups& by_segment,
                  std::int64_t first_segment_id);

}  // namespace rsmap::sensors
