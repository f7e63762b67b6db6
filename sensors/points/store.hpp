#pragma once

#include <rsmap/database.hpp>

#include "points/cloud.hpp"

// Clouds as the rows of schema/clouds.sql. The caller provides the schema and the transaction.
namespace rsmap::sensors {

/// The finest detail that segments follow. Every other length in their making is a multiple of it.
inline constexpr double outdoor_voxel_m = 0.15;
inline constexpr double indoor_voxel_m = 0.04;

/// A cloud's rows: `cloud.id`, and for each point its `cloud_segment.id`.
struct CloudRows {
  std::int64_t cloud_id = 0;
  std::vector<std::int64_t> segment_ids;
};

/// `setting` is "outdoor" or "indoor".
void set_setting(Database& database, std::int64_t map_id, const std::string& setting);

/// As add_map(), for a map that is to hold clouds.
std::int64_t add_cloud_map(Database& database, const std::string& name, const std::string& source,
                           const std::string& setting = "outdoor");

/// Cuts a cloud, which is in the map's frame, into segments, and adds it as the map's next frame. A segment's
/// `annotation` is the commonest known label of its points.
CloudRows store_cloud(Database& database, std::int64_t map_id, const Cloud& cloud, double voxel_m = outdoor_voxel_m);

struct StoredCloud {
  /// The points in their first order, without labels.
  Cloud cloud;
  CloudRows rows;
};

StoredCloud load_cloud(Database& database, std::int64_t cloud_id);

/// A map's clouds, by their number.
std::vector<std::int64_t> cloud_ids(Database& database, std::int64_t map_id);

}  // namespace rsmap::sensors
