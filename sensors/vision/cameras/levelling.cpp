#include "vision/cameras/levelling.hpp"

#include "vision/cameras/depth_points.hpp"

namespace rsmap::sensors {
namespace {

constexpr size_t most_frames = 12;
constexpr double degree = CV_PI / 180;

/// Those of flat patches, in the frame of the pose, and towards the camera.
void add_normals(const CameraFrame& frame, std::vector<cv::Vec3d>& normals) {
  const cv::Mat3f points = depth_points(frame.read_depth_m(), pixel_rays(*frame.lens));
  const int reach = std::max(2, points.cols / 64);
  for (int y = reach; y + reach < points.rows; y += reach) {
    for (int x = reach; x + reach < points.cols; x += reach) {
      const std::array<cv::Vec3d, 5> p = {points(y, x - reach), points(y, x + reach), points(y - reach, x),
                                          points(y + reach, x), points(y, x)};
      if (std::ranges::any_of(p, [](const cv::Vec3d& one) { return one[2] == 0; })) continue;
      const cv::Vec3d normal = cv::normalize((p[3] - p[2]).cross(p[1] - p[0]));
      const double bulge = std::max(std::abs(normal.dot(p[0] - p[4])), std::abs(normal.dot(p[2] - p[4])));
      if (bulge < 0.1 * cv::norm(p[1] - p[0])) normals.push_back(frame.pose->rotation() * normal);
    }
  }
}

/// The normals of level surfaces and of upright ones both count for the vertical, but only the first tell it apart.
double support(const std::vector<cv::Vec3d>& normals, const cv::Vec3d& up) {
  const double level = std::cos(10 * degree);
  const double upright = std::sin(6 * degree);
  double total = 0;
  for (const cv::Vec3d& normal : normals) {
    const double along = std::abs(normal.dot(up));
    total += along > level ? 2 : along < upright ? 1 : 0;
  }
  return total;
}

cv::Vec3d refined(const std::vector<cv::Vec3d>& normals, cv::Vec3d up) {
  for (int round = 0; round < 20; ++round) {
    cv::Vec3d pull = up;
    double count = 1;
    for (const cv::Vec3d& normal : normals) {
      const double along = normal.dot(up);
      if (std::abs(along) > std::cos(10 * degree)) {
        pull += normal * along;
      } else if (std::abs(along) < std::sin(10 * degree)) {
        pull += up - normal * along;
      } else {
        continue;
      }
      ++count;
    }
    up = cv::normalize(pull / count);
  }
  return up;
}

}  // namespace

std::optional<cv::Matx33d> levelling_turn(const std::vector<CameraFrame>& frames) {
  std::vector<cv::Vec3d> normals;
  const size_t step = (frames.size() + most_frames - 1) / most_frames;
  for (size_t i = 0; i < frames.size(); i += step) add_normals(frames[i], normals);
  cv::Vec3d top;
  for (const CameraFrame& frame : frames) top += frame.pose->rotation() * cv::Vec3d(0, -1, 0);
  top = cv::norm(top) > 1e-6 ? cv::normalize(top) : cv::Vec3d(0, 0, 1);

  // Cameras are held roughly upright, so the vertical is sought near the top of their images.
  cv::Vec3d up = top;
  double best = support(normals, up);
  for (size_t i = 0; i < normals.size(); i += normals.size() / 500 + 1) {
    if (normals[i].dot(top) < std::cos(50 * degree)) continue;
    if (const double found = support(normals, normals[i]); found > best)
      std::tie(best, up) = std::pair(found, normals[i]);
  }
  up = refined(normals, up);
  const cv::Vec3d z(0, 0, 1);
  if (up.dot(z) > std::cos(10 * degree) || (top.dot(z) > 0.15 && support(normals, z) > 0.7 * best)) return {};

  // The first camera comes to look along x.
  const cv::Vec3d left = cv::normalize(up.cross(up.cross(frames[0].pose->rotation() * cv::Vec3d(1, 0, 0))));
  const cv::Vec3d ahead = left.cross(up);
  return cv::Matx33d(ahead[0], ahead[1], ahead[2], left[0], left[1], left[2], up[0], up[1], up[2]);
}

}  // namespace rsmap::sensors
