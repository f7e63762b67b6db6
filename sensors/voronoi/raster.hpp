#pragma once

#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

// Measuring on masks. Positions and lengths are in cells, and directions are unit vectors.
namespace rsmap::sensors {

inline cv::Point2f direction(double angle) { return cv::Point2d(std::cos(angle), std::sin(angle)); }
inline cv::Point2f perpendicular(cv::Point2f along) { return {-along.y, along.x}; }
inline float length(cv::Point2f vector) { return std::sqrt(vector.dot(vector)); }

/// The value of the nearest cell; zero outside the image.
template <class T>
T sample(const cv::Mat_<T>& image, cv::Point2f point) {
  const cv::Point cell = point;
  return cell.x >= 0 && cell.y >= 0 && cell.x < image.cols && cell.y < image.rows ? image(cell) : T{};
}

/// How far a ray stays on the mask.
float cast_ray(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float limit);

/// The share of a line's steps that have the mask within `tolerance` cells to either side.
float share_along(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float distance, int tolerance);

/// The share of a disc that lies on the mask.
float share_around(const cv::Mat1b& mask, cv::Point2f centre, float radius);

/// One of OpenCV's morphological operations, with a disc.
cv::Mat1b morph(const cv::Mat1b& mask, int operation, int radius);

/// Spreads non-zero labels over the zero cells of `allowed`, by at most `steps` cells.
void grow_labels(cv::Mat1i& labels, const cv::Mat1b& allowed, int steps);

/// The connected components of a mask, numbered from 1 in the order of their first cells.
class Blobs {
 public:
  Blobs(const cv::Mat1b& mask, int connectivity);

  /// One more than the last blob's number.
  [[nodiscard]] int count() const { return statistics_.rows; }
  [[nodiscard]] float area(int blob) const;
  /// The diagonal of its bounding box.
  [[nodiscard]] float extent(int blob) const;
  [[nodiscard]] cv::Point2f centre(int blob) const { return cv::Point2d(centres_(blob, 0), centres_(blob, 1)); }

  /// An image in which each blob has its entry of `values`, and the background has the first.
  template <class T>
  [[nodiscard]] cv::Mat_<T> paint(const std::vector<T>& values) const {
    cv::Mat_<T> image(labels_.size());
    std::transform(labels_[0], labels_[0] + labels_.total(), image[0], [&](int blob) { return values[blob]; });
    return image;
  }

 private:
  cv::Mat1i labels_;
  cv::Mat1i statistics_;
  cv::Mat1d centres_;
};

}  // namespace rsmap::sensors
