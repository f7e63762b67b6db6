#include "vision/cameras/lens.hpp"

#include <opencv2/calib3d.hpp>

namespace rsmap::sensors {
namespace {

/// Takes and gives what Lens::rays() gives and takes.
std::vector<cv::Point2f> pixels_of(const Lens& lens, const std::vector<cv::Point2f>& rays) {
  if (rays.empty()) return {};
  std::vector<cv::Point2f> pixels;
  if (lens.fisheye) {
    cv::fisheye::distortPoints(rays, pixels, lens.matrix(), lens.distortion);
  } else if (lens.distortion.empty()) {
    cv::transform(rays, pixels, lens.matrix().get_minor<2, 3>(0, 0));
  } else {
    std::vector<cv::Point3f> points;
    cv::convertPointsToHomogeneous(rays, points);
    cv::projectPoints(points, cv::Vec3d(), cv::Vec3d(), lens.matrix(), lens.distortion, pixels);
  }
  return pixels;
}

/// The tangent of the widest angle at which the model holds. Beyond it, its polynomial folds points back into view.
float widest_tangent(const Lens& lens) {
  std::vector<cv::Point2f> rays;
  rays.reserve(178);
  for (int step = 0; step < 178; ++step) rays.emplace_back(std::tan(step * CV_PI / 360), 0);
  const std::vector<cv::Point2f> pixels = pixels_of(lens, rays);
  size_t last = 0;
  while (last + 1 < rays.size() && pixels[last + 1].x > pixels[last].x) ++last;
  return rays[last].x;
}

}  // namespace

std::vector<cv::Point2f> Lens::project(const std::vector<cv::Point3f>& points) const {
  const float widest = widest_tangent(*this);
  std::vector<cv::Point2f> ahead;
  std::vector<size_t> sources;
  for (size_t i = 0; i < points.size(); ++i) {
    const auto [x, y, z] = std::tuple(points[i].x, points[i].y, points[i].z);
    if (z <= 0 || x * x + y * y > widest * widest * z * z) continue;
    ahead.emplace_back(x / z, y / z);
    sources.push_back(i);
  }
  ahead = pixels_of(*this, ahead);
  std::vector<cv::Point2f> pixels(points.size(), {NAN, NAN});
  for (size_t i = 0; i < ahead.size(); ++i) {
    const cv::Point2f pixel = ahead[i];
    if (pixel.x > -0.5F && pixel.y > -0.5F && pixel.x < size.width - 0.5F && pixel.y < size.height - 0.5F) {
      pixels[sources[i]] = pixel;
    }
  }
  return pixels;
}

std::vector<cv::Point2f> Lens::rays(const std::vector<cv::Point2f>& pixels) const {
  std::vector<cv::Point2f> found;
  if (pixels.empty()) return found;
  if (fisheye) {
    cv::fisheye::undistortPoints(pixels, found, matrix(), distortion);
  } else {
    // OpenCV's default of five steps leaves whole pixels of error in the corners of a wide lens.
    cv::undistortPoints(pixels, found, matrix(), distortion, cv::noArray(), cv::noArray(),
                        {cv::TermCriteria::COUNT, 40, 0});
  }
  return found;
}

}  // namespace rsmap::sensors
