#pragma once

#include <opencv2/core/affine.hpp>
#include <rsmap/database.hpp>

#include "vision/cameras/lens.hpp"

namespace rsmap::sensors {

/// Points on a map's primitives.
struct SurfacePoints {
  cv::Point3d origin_m;
  std::vector<cv::Point3f> points;
  std::vector<std::int64_t> primitive_ids;
  /// Each point hides what lies behind a square of this side about it.
  double spacing_m = 0;
  /// Whether they come from a 2D laser. It tells no heights, so each point hides all that is above and below it too.
  bool are_beams = false;
};

SurfacePoints points_of_cloud(Database& database, std::int64_t cloud_id);

/// Along the lines, circles and knots that a map's 2D beams ended on, at the laser's z.
SurfacePoints points_of_beams(Database& database, std::int64_t map_id, double laser_z);

struct SeenPoint {
  cv::Point2f pixel;
  float depth_m;
  /// 0 for a pixel of a depth image.
  std::int64_t primitive_id;
};

/// The points in the image that nothing hides, by primitive. `depth_m` may be empty; where it has readings, they hide
/// points too.
std::vector<SeenPoint> visible_points(const SurfacePoints& surface, const Lens& lens, const cv::Affine3d& pose,
                                      const cv::Mat1f& depth_m = {});

}  // namespace rsmap::sensors
