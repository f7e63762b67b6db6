#include "points/segments/spread.hpp"

#include <Eigen/Eigenvalues>

namespace rsmap::sensors {
namespace {

Eigen::Matrix3d covariance_of(const PointMoments& moments) {
  const auto [xx, xy, xz, yy, yz, zz] = moments.products;
  const cv::Point3d mean = moments.mean();
  const Eigen::Vector3d centre(mean.x, mean.y, mean.z);
  return Eigen::Matrix3d{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}} * (1 / moments.count) - centre * centre.transpose();
}

cv::Point3f upward(const Eigen::Vector3f& direction) {
  return cv::Point3f(direction.x(), direction.y(), direction.z()) * (direction.z() < 0 ? -1.0F : 1.0F);
}

}  // namespace

PointSpread PointMoments::spread() const {
  if (count < 2) return {};
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3f> solver;
  solver.computeDirect(covariance_of(*this).cast<float>());
  const Eigen::Vector3f deviations = solver.eigenvalues().cwiseMax(0).cwiseSqrt();
  PointSpread spread{upward(solver.eigenvectors().col(2)),
                     upward(solver.eigenvectors().col(0)),
                     {deviations[2], deviations[1], deviations[0]},
                     static_cast<int>(count)};
  // Points in a row lie in many planes, of which the most level is taken.
  const cv::Point3f level = cv::Point3f(0, 0, 1) - spread.axis * spread.axis.z;
  if (spread.linear() > 0.97F) spread.normal = level.z > 1e-4F ? level / cv::norm(level) : cv::Point3f(1, 0, 0);
  return spread;
}

double PointMoments::yaw() const {
  const Eigen::Matrix3d covariance = covariance_of(*this);
  return std::atan2(2 * covariance(0, 1), covariance(0, 0) - covariance(1, 1)) / 2;
}

}  // namespace rsmap::sensors
