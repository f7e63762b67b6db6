#pragma once

#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

// Measuring on masks. Positions and lengths are in cells, and directions are unit vectors.
namespace rsmap::sensors {

inline cv::Point2f direction(double angle) { return cv::Point2d(std::cos(angle), std::sin(angle)); }
inline cv::Point2f perpendicular(cv::Point2f along) { return {-along.y, along.x}; }
/// By the angle of `turn`.
inline cv::Point2f turned(cv::Point2f along, cv::Point2f turn) {
  return turn.x * along + turn.y * perpendicular(along);
}
inline const std::array<cv::Point, 4> four_moves{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
inline float length(cv::Point2f vector) { return std::sqrt(vector.dot(vector)); }

/// The value of the nearest cell; zero outside the image.
template <class T>
T sample(const cv::Mat_<T>& image, cv::Point2f point) {
  const cv::Point cell = point;
  return cell.x >= 0 && cell.y >= 0 && cell.x < image.cols && cell.y < image.rows ? image(cell) : T{};
}

/// The share of a line's steps that have the mask within `tolerance` cells to either side.
float share_along(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float distance, int tolerance);

/// The share of a disc that lies on the mask.
float share_around(const cv::Mat1b& mask, cv::Point2f centre, float radius);

/// One of OpenCV's morphological operations, with a disc.
cv::Mat1b morph(const cv::Mat1b& mask, int operation, int radius);

/// Spreads labels over the zero cells of `allowed`, by at most `steps` cells: all labels, or `only` one.
void grow_labels(cv::Mat1i& labels, const cv::Mat1b& allowed, int steps, int only = 0);

}  // namespace rsmap::sensors
