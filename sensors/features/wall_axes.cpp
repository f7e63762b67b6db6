#include "features/wall_axes.hpp"

#include <opencv2/imgproc.hpp>

namespace rsmap::sensors {
namespace {

constexpr int block = 16;

}  // namespace

WallAxes::WallAxes(const FloorPlan& plan) : votes_(plan.space.rows / block + 1, plan.space.cols / block + 1, {0, 0}) {
  cv::Mat1b smooth;
  cv::GaussianBlur(plan.space, smooth, {9, 9}, 2);
  for (int y = 1; y + 1 < smooth.rows; ++y) {
    for (int x = 1; x + 1 < smooth.cols; ++x) {
      if (plan.clearance(y, x) != FloorPlan::clearance_steps || !plan.seen(y, x)) continue;
      const float angle = std::atan2(smooth(y + 1, x) - smooth(y - 1, x), smooth(y, x + 1) - smooth(y, x - 1));
      votes_(y / block, x / block) += cv::Vec2f(std::cos(4 * angle), std::sin(4 * angle));
    }
  }
  cv::GaussianBlur(votes_, votes_, {}, 3 * cells_per_m / block);
}

cv::Point2f WallAxes::overall() const {
  const cv::Scalar vote = cv::sum(votes_);
  return direction(std::atan2(vote[1], vote[0]) / 4);
}

float WallAxes::skew(cv::Point2f point, cv::Point2f along) const {
  const cv::Vec2f vote = votes_(cvFloor(point.y / block), cvFloor(point.x / block));
  const float difference = 4 * std::atan2(along.y, along.x) - std::atan2(vote[1], vote[0]);
  return std::abs(std::remainder(difference, 2 * CV_PI)) / 4;
}

}  // namespace rsmap::sensors
