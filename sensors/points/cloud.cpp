#include "points/cloud.hpp"

#include "points/origin.hpp"

namespace rsmap::sensors {

void move_cloud(Cloud& cloud, const cv::Matx33d& rotation, const cv::Point3d& translation_m) {
  const auto moved = [&](const cv::Point3d& position) { return rotation * position + translation_m; };
  if (cloud.sensor_m) cloud.sensor_m = moved(*cloud.sensor_m);
  if (cloud.points.empty()) return;
  const cv::Point3d origin = origin_near(moved(cloud.position_m(0)));
  for (cv::Point3f& point : cloud.points) point = moved(cloud.origin_m + cv::Point3d(point)) - origin;
  cloud.origin_m = origin;
}

}  // namespace rsmap::sensors
