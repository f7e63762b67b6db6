#include "tracking/laser_view.hpp"

#include <opencv2/core.hpp>

namespace rsmap::sensors {

cv::Point2d LaserPose::operator()(cv::Point2d point) const {
  const double cos = std::cos(yaw);
  const double sin = std::sin(yaw);
  return position + cv::Point2d(cos * point.x - sin * point.y, sin * point.x + cos * point.y);
}

LaserView::LaserView(const Scan& scan) : pose{scan.position, scan.yaw}, scan_(&scan), echoes_(scan.beams()) {
  for (int beam = 0; beam < scan.beams(); ++beam) {
    echoes_[beam] = LaserPose{{}, scan.first_angle + beam * scan.angle_step}({scan.ranges_m[beam], 0});
  }
}

int LaserView::beam_toward(cv::Point2d point) const {
  const double turn = (std::atan2(point.y, point.x) - scan_->first_angle + scan_->angle_step / 2) / (2 * CV_PI);
  const double forward = scan_->angle_step < 0 ? -turn : turn;
  const double beam = (forward - std::floor(forward)) * 2 * CV_PI / std::abs(scan_->angle_step);
  return beam < scan_->beams() ? static_cast<int>(beam) : scan_->beams();
}

void LaserView::follow(const LaserView& from, std::span<const cv::Point2d> points, Fates& fates) const {
  const LaserPose to_own = pose.inverse() * from.pose;
  for (const cv::Point2d& seen : points) {
    const cv::Point2d point = to_own(seen);
    const double range_m = cv::norm(point);
    const int middle = beam_toward(point);
    ++fates.echoes;
    if (middle == scan_->beams()) continue;
    // A beam that just misses an edge proves nothing, so its neighbours must pass too.
    const int reach = 1 + static_cast<int>(std::min(8.0, 0.02 / (range_m * std::abs(scan_->angle_step))));
    const double tolerance_m = 0.06 + 0.01 * range_m;
    bool stayed = false;
    bool hidden = false;
    for (int beam = middle - reach; beam <= middle + reach; ++beam) {
      if (!scan_->has_echo(beam)) continue;
      stayed |= std::abs(scan_->ranges_m[beam] - range_m) < tolerance_m;
      hidden |= scan_->ranges_m[beam] < range_m;
    }
    fates.stayed += stayed;
    fates.gone += !stayed && !hidden;
    fates.lost += !stayed && !hidden && !scan_->has_echo(middle);
  }
}

}  // namespace rsmap::sensors
