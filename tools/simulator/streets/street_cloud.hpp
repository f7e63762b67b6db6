#pragma once

#include "points/cloud.hpp"
#include "streets/lidar.hpp"

namespace rsmap::simulator {

/// The type that queries/outdoor.sql should give a segment there.
const char* segment_type_of(const StreetHit& hit);

/// The returns in their order, labelled with their segment types.
sensors::Cloud cloud_of(const std::vector<LidarReturn>& returns);

}  // namespace rsmap::simulator
