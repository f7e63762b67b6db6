#pragma once

#include <cmath>
#include <opencv2/core/types.hpp>
#include <span>

namespace rsmap::sensors {

inline cv::Point2d turned_left(cv::Point2d vector) { return {-vector.y, vector.x}; }

/// A set of points, as far as fitting a line needs it. It stays exact far from the origin.
class Scatter {
 public:
  Scatter() = default;
  explicit Scatter(std::span<const cv::Point2d> points);

  void add(cv::Point2d point);
  void add(const Scatter& other);

  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] cv::Point2d mean() const { return mean_; }
  /// The unit normal of the best line, on the side that `toward` points to.
  [[nodiscard]] cv::Point2d normal(cv::Point2d toward) const;
  /// The sum of the squared distances to that line.
  [[nodiscard]] double line_error() const;
  /// The root mean square distance to the mean.
  [[nodiscard]] double spread() const { return std::sqrt((xx_ + yy_) / count_); }

 private:
  double count_ = 0;
  cv::Point2d mean_;
  double xx_ = 0;
  double xy_ = 0;
  double yy_ = 0;
};

struct CircleFit {
  cv::Point2d centre;
  double radius_m = 0;
  /// The sum of the squared distances to the circle.
  double error = 0;
};

/// The least-squares circle nearest to `guess`, among those with a radius of 3 cm or more.
CircleFit fit_circle(std::span<const cv::Point2d> points, CircleFit guess);

}  // namespace rsmap::sensors
