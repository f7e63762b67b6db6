#pragma once

#include <map>
#include <optional>

#include "vision/cameras/sight.hpp"

namespace rsmap::sensors {

/// What a box in an image holds, in the camera's axes.
struct BoxedThing {
  cv::Vec3d centre_m;
  cv::Size2d size_m;
  /// Points within this of the centre's depth are on the thing.
  double depth_reach_m;
};

/// A lattice of the pixels in the box that have a reading.
std::vector<SeenPoint> readings_in(const cv::Rect2d& box, const cv::Mat1f& depth_m);

/// Tells the thing from what lies before and behind it. None if too few of the points are in the box.
std::optional<BoxedThing> locate(const cv::Rect2d& box, const std::vector<SeenPoint>& points, const Lens& lens);

/// For each primitive with points on the thing, their share of all its points. `seen` is as visible_points() gives it.
std::map<std::int64_t, double> shares_covered(const cv::Rect2d& box, const BoxedThing& thing,
                                              const std::vector<SeenPoint>& seen);

}  // namespace rsmap::sensors
