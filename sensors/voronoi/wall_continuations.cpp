#include <opencv2/imgproc.hpp>
#include <optional>
#include <utility>

#include "voronoi/cuts.hpp"

namespace rsmap::sensors {
namespace {

constexpr float shortest_wall_m = 0.7F;
/// A ray that passes this near an obstacle ends there: the wall's next piece is seldom exactly in line.
constexpr float graze = 3;

std::optional<cv::Point2f> blocked_near(const cv::Mat1b& space, cv::Point centre) {
  std::optional<cv::Point2f> nearest;
  for (int y = -4; y <= 4; ++y) {
    for (int x = -4; x <= 4; ++x) {
      const cv::Point2f cell = centre + cv::Point(x, y);
      if (sample(space, cell)) continue;
      if (!nearest || length(cv::Point2f(x, y)) < length(*nearest - cv::Point2f(centre))) nearest = cell;
    }
  }
  return nearest;
}

std::optional<Cut> continue_wall(const FloorPlan& plan, cv::Point2f corner, cv::Point2f along) {
  int left_wall_at = -1;
  cv::Point2f start = corner;
  for (int step = 1; step < widest_cut_m * cells_per_m; ++step) {
    const cv::Point2f point = corner + step * along;
    const float clearance = plan.clearance_at(point);
    if (left_wall_at < 0) {
      if (clearance == 0 || step > 12) return {};
      if (clearance <= 2) start = point;
      if (clearance > graze) left_wall_at = step;
    } else if (clearance <= graze) {
      const auto from = blocked_near(plan.space, start);
      const auto to = blocked_near(plan.space, point + 2 * along);
      if (!from || !to || length(*to - *from) < 0.5F * cells_per_m) return {};
      return Cut{*from, *to};
    }
  }
  return {};
}

/// The direction of the outline from `first` to `last`, fitted to the cells between.
cv::Point2f fitted_direction(const std::vector<cv::Point>& outline, size_t first, size_t last) {
  std::vector<cv::Point> points;
  for (size_t i = first; i != last; i = (i + 1) % outline.size()) points.push_back(outline[i]);
  // The ends curl round corners.
  const std::vector<cv::Point> straight(points.begin() + 3, points.end() - 3);
  cv::Vec4f line;
  cv::fitLine(straight, line, cv::DIST_L2, 0, 0.01, 0.01);
  const cv::Point2f along(line[0], line[1]);
  return along.dot(outline[last] - outline[first]) > 0 ? along : -along;
}

}  // namespace

std::vector<Cut> wall_continuations(const FloorPlan& plan) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(plan.space, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::vector<Cut> cuts;
  for (const auto& outline : outlines) {
    std::vector<cv::Point> corners;
    cv::approxPolyDP(outline, corners, 2.2, true);
    const auto position_after = [&](size_t index, cv::Point corner) {
      while (outline[index] != corner) index = (index + 1) % outline.size();
      return index;
    };
    size_t last = position_after(0, corners.back());
    for (const cv::Point& corner : corners) {
      const size_t first = std::exchange(last, position_after(last, corner));
      if (length(outline[last] - outline[first]) < shortest_wall_m * cells_per_m) continue;
      const cv::Point2f along = fitted_direction(outline, first, last);
      if (const auto cut = continue_wall(plan, outline[last], along)) cuts.push_back(*cut);
      if (const auto cut = continue_wall(plan, outline[first], -along)) cuts.push_back(*cut);
    }
  }
  return cuts;
}

}  // namespace rsmap::sensors
