#include <tbb/parallel_for.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "scans/fitting.hpp"
#include "tracking/laser_view.hpp"

namespace rsmap::sensors {
namespace {

/// Nearer echoes may be of the robot itself, which moves along.
constexpr double own_body_m = 0.6;

/// Finds where one scan was taken, in the frame of another, by iterating closest points.
class ScanMatcher {
 public:
  ScanMatcher(const LaserView& fixed, const LaserView& moved) : fixed_(fixed) {
    for (int beam = 0; beam < moved.scan().beams(); ++beam) {
      // Evenly spaced, so that a passer-by close to the laser does not outvote the walls.
      if (!(moved.scan().ranges_m[beam] > own_body_m)) continue;
      if (points_.empty() || cv::norm(moved.echo(beam) - points_.back()) > 0.12) points_.push_back(moved.echo(beam));
    }
  }

  [[nodiscard]] LaserPose match(const LaserPose& guess) const {
    LaserPose turned = guess;
    double most = agreement(guess, 0.2);
    for (int step = -12; step <= 12; ++step) {
      const LaserPose trial{guess.position, guess.yaw + 0.02 * step};
      if (const double score = agreement(trial, 0.2); score > most) std::tie(turned, most) = std::pair(trial, score);
    }
    const std::array trials{guess, refine(guess), refine(turned)};
    return *std::ranges::max_element(trials, {}, [&](const LaserPose& pose) { return agreement(pose, 0.05); });
  }

 private:
  [[nodiscard]] double agreement(const LaserPose& pose, double tolerance_m) const {
    double score = 0;
    for (const cv::Point2d& own : points_) {
      const cv::Point2d point = pose(own);
      const int beam = fixed_.beam_toward(point);
      if (!fixed_.scan().has_echo(beam)) continue;
      score += std::max(0.0, 1 - std::abs(fixed_.scan().ranges_m[beam] - cv::norm(point)) / tolerance_m);
    }
    return score;
  }

  /// The beam whose echo is nearest, among those that pass within `reach_m`; or -1.
  [[nodiscard]] int nearest_beam(cv::Point2d point, double reach_m) const {
    const Scan& scan = fixed_.scan();
    const int middle = fixed_.beam_toward(point);
    const int reach = 1 + static_cast<int>(std::min(20.0, reach_m / (cv::norm(point) * std::abs(scan.angle_step))));
    int nearest = -1;
    double least = reach_m * reach_m;
    for (int beam = std::max(0, middle - reach); beam < std::min(scan.beams(), middle + reach + 1); ++beam) {
      const cv::Point2d miss = fixed_.echo(beam) - point;
      if (miss.dot(miss) < least) std::tie(nearest, least) = std::pair(beam, miss.dot(miss));
    }
    return nearest;
  }

  /// That of the surface at the echo; for a lone echo, the direction of `miss`.
  [[nodiscard]] cv::Point2d normal(int beam, cv::Point2d miss) const {
    const auto end = [&](int way) {
      int last = beam;
      while (std::abs(last - beam) < 3 && fixed_.scan().has_echo(last + way) &&
             cv::norm(fixed_.echo(last + way) - fixed_.echo(beam)) < 0.3) {
        last += way;
      }
      return last;
    };
    const int first = end(-1);
    const int last = end(1);
    const cv::Point2d across = last - first > 1 ? turned_left(fixed_.echo(last) - fixed_.echo(first)) : miss;
    return across / (cv::norm(across) + 1e-9);
  }

  [[nodiscard]] LaserPose refine(LaserPose pose) const {
    for (const double scale_m : {0.15, 0.12, 0.09, 0.06, 0.04, 0.03, 0.02, 0.02}) {
      // The damping keeps the guess along a corridor, where the walls say nothing.
      cv::Matx33d curvature = cv::Matx33d::eye();
      cv::Vec3d gradient;
      for (const cv::Point2d& own : points_) {
        const cv::Point2d point = pose(own);
        const int beam = nearest_beam(point, 0.1 + 2 * scale_m);
        if (beam < 0) continue;
        const cv::Point2d miss = fixed_.echo(beam) - point;
        const cv::Point2d across = normal(beam, miss);
        const double error_m = across.dot(miss);
        const double weight = 1 / (1 + error_m * error_m / (scale_m * scale_m));
        const cv::Vec3d slope(across.x, across.y, across.dot(turned_left(point - pose.position)));
        curvature += slope * slope.t() * weight;
        gradient += slope * (weight * error_m);
      }
      const cv::Vec3d change = curvature.inv() * gradient;
      pose = {pose.position + cv::Point2d(change[0], change[1]), pose.yaw + change[2]};
    }
    return pose;
  }

  const LaserView& fixed_;
  std::vector<cv::Point2d> points_;
};

}  // namespace

void steady(std::span<LaserView> views) {
  std::vector<LaserPose> steps(views.size());
  tbb::parallel_for(size_t{1}, views.size(), [&](size_t i) {
    steps[i] = ScanMatcher(views[i - 1], views[i]).match(views[i - 1].pose.inverse() * views[i].pose);
  });
  for (size_t i = 1; i < views.size(); ++i) views[i].pose = views[i - 1].pose * steps[i];
}

}  // namespace rsmap::sensors
