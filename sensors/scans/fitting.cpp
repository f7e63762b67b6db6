#include "scans/fitting.hpp"

#include <opencv2/core.hpp>

namespace rsmap::sensors {

Scatter::Scatter(std::span<const cv::Point2d> points) {
  for (const cv::Point2d& point : points) add(point);
}

void Scatter::add(cv::Point2d point) {
  Scatter single;
  single.count_ = 1;
  single.mean_ = point;
  add(single);
}

void Scatter::add(const Scatter& other) {
  const cv::Point2d shift = other.mean_ - mean_;
  const double share = other.count_ / (count_ + other.count_);
  xx_ += other.xx_ + count_ * share * shift.x * shift.x;
  xy_ += other.xy_ + count_ * share * shift.x * shift.y;
  yy_ += other.yy_ + count_ * share * shift.y * shift.y;
  mean_ += shift * share;
  count_ += other.count_;
}

cv::Point2d Scatter::normal(cv::Point2d toward) const {
  const double angle = std::atan2(2 * xy_, xx_ - yy_) / 2;
  const cv::Point2d left = turned_left({std::cos(angle), std::sin(angle)});
  return left.dot(toward) < 0 ? -left : left;
}

double Scatter::line_error() const { return std::max(0.0, (xx_ + yy_ - std::hypot(xx_ - yy_, 2 * xy_)) / 2); }

CircleFit fit_circle(std::span<const cv::Point2d> points, CircleFit guess) {
  constexpr int steps = 8;
  constexpr double least_radius_m = 0.03;
  for (int step = 0;; ++step) {
    // Gauss-Newton, damped because a short arc says little about its radius.
    cv::Matx33d curvature = cv::Matx33d::eye() * 1e-3;
    cv::Vec3d gradient;
    guess.error = 0;
    for (const cv::Point2d& point : points) {
      const cv::Point2d spoke = point - guess.centre;
      const double length = std::max(cv::norm(spoke), 1e-9);
      const cv::Vec3d slope(spoke.x / length, spoke.y / length, 1);
      const double miss = length - guess.radius_m;
      curvature += slope * slope.t();
      gradient += slope * miss;
      guess.error += miss * miss;
    }
    if (step == steps) return guess;
    cv::Vec3d change = curvature.inv() * gradient;
    change *= std::min(1.0, guess.radius_m / 2 / std::max(cv::norm(change), 1e-12));
    guess.centre += cv::Point2d(change[0], change[1]);
    guess.radius_m = std::max(least_radius_m, guess.radius_m + change[2]);
  }
}

}  // namespace rsmap::sensors
