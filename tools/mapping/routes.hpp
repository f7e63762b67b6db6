#pragma once

#include <opencv2/core.hpp>
#include <rsmap/database.hpp>

namespace rsmap::mapping {

/// Legs, in the map's frame, that lead from each place's point to its connectors along the Voronoi graph.
/// Straight lines would cross walls wherever a hallway bends.
std::vector<std::pair<cv::Point2d, cv::Point2d>> routes_to_connectors(Database& database, std::int64_t map_id);

}  // namespace rsmap::mapping
