#include "voronoi/floor_plan.hpp"

#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

#include "voronoi/raster.hpp"

namespace rsmap::sensors {
namespace {

constexpr float small_obstacle_m = 0.75F;
constexpr float furniture_m = 3.0F;
constexpr float smallest_floor_m2 = 0.4F;

/// The cells of which more than `share` lies on the mask.
cv::Mat1b resample(const cv::Mat& mask, cv::Size size, double share) {
  cv::Mat1b result;
  cv::resize(mask, result, size, 0, 0, size.width < mask.cols ? cv::INTER_AREA : cv::INTER_NEAREST_EXACT);
  const int margin = FloorPlan::margin;
  cv::copyMakeBorder(result > 255 * share, result, margin, margin, margin, margin, cv::BORDER_CONSTANT, 0);
  return result;
}

/// A badly seen wall breaks into pieces as small as furniture, but they stay in line.
bool in_line_with_wall(const cv::Mat1b& occupied, cv::Point2f centre) {
  constexpr int directions = 24;
  constexpr float reach = 1.0F * cells_per_m;
  for (int i = 0; i < directions; ++i) {
    const cv::Point2f along = direction(CV_PI * i / directions);
    if (share_along(occupied, centre - reach * along, along, 2 * reach, 1) > 0.62F) return true;
  }
  return false;
}

/// Fills `space`, `bare` and `clutter` by taking islands out of the floor.
void remove_islands(FloorPlan& plan, const cv::Mat1b& floor, const cv::Mat1b& occupied) {
  const Blobs islands(~floor, 8);
  std::vector<uchar> small(islands.count()), furniture(islands.count());
  // The first blob holds the margin.
  for (int i = 2; i < islands.count(); ++i) {
    const float extent_m = islands.extent(i) * cell_m;
    const bool speck = islands.area(i) <= 2;
    small[i] = extent_m < small_obstacle_m && (speck || !in_line_with_wall(occupied, islands.centre(i))) ? 255 : 0;
    furniture[i] = extent_m < furniture_m ? 255 : 0;
  }
  const cv::Mat1b small_obstacles = islands.paint(small);
  plan.space = floor | small_obstacles;
  plan.bare = floor | islands.paint(furniture);
  plan.clutter = morph(small_obstacles, cv::MORPH_DILATE, 3);
}

void remove_cracks(cv::Mat1b& space) {
  const Blobs pieces(morph(space, cv::MORPH_OPEN, 2), 4);
  std::vector<uchar> kept(pieces.count());
  for (int i = 1; i < pieces.count(); ++i) kept[i] = pieces.area(i) * cell_m * cell_m >= smallest_floor_m2 ? 255 : 0;
  space = pieces.paint(kept);
}

cv::Mat1w obstacle_extents(const cv::Mat1b& space) {
  const Blobs obstacles(~space, 8);
  std::vector<ushort> extents(obstacles.count());
  for (int i = 1; i < obstacles.count(); ++i) extents[i] = static_cast<ushort>(std::min(obstacles.extent(i), 400.0F));
  return obstacles.paint(extents);
}

}  // namespace

cv::Point2d FloorPlan::to_grid(cv::Point2d cell) const {
  return {window.x + (cell.x - margin + 0.5) * window.width / inside().width - 0.5,
          window.y + (cell.y - margin + 0.5) * window.height / inside().height - 0.5};
}

FloorPlan make_floor_plan(const OccupancyGrid& grid) {
  FloorPlan plan;
  const cv::Rect known = cv::boundingRect(grid.cells == free_cell);
  if (known.empty()) throw Error("the map has no free space: free cells are white, unless the YAML says `negate: 1`");
  const int walls = cvCeil(0.2 / grid.resolution_m);
  plan.window = (known - cv::Point(walls, walls) + cv::Size(2 * walls, 2 * walls)) & cv::Rect({}, grid.cells.size());
  const cv::Size2d extent = cv::Size2d(plan.window.size()) * (grid.resolution_m / cell_m);
  if (extent.area() > 4e8) throw Error("the map covers more than a square kilometre: is its resolution right?");
  const cv::Size size(std::max(1, cvRound(extent.width)), std::max(1, cvRound(extent.height)));

  // A wall one pixel thick must survive shrinking.
  const double wall_share = std::min(0.3, 0.4 * grid.resolution_m / cell_m);
  const cv::Mat1b occupied = resample(grid.cells(plan.window) <= faint_cell, size, wall_share);
  const cv::Mat1b free = resample(grid.cells(plan.window) == free_cell, size, 0.45) & ~occupied;
  plan.seen = morph(occupied, cv::MORPH_DILATE, 2);
  plan.unseen = morph(free, cv::MORPH_CLOSE, 2) & ~free & ~morph(occupied, cv::MORPH_DILATE, 1);
  const cv::Mat1b floor = free | plan.unseen;
  plan.surface = occupied & morph(floor, cv::MORPH_DILATE, 2);

  remove_islands(plan, floor, occupied);
  remove_cracks(plan.space);
  if (cv::countNonZero(plan.space) == 0) {
    throw Error("the map has no free space large enough to stand in: is its resolution right?");
  }
  cv::distanceTransform(plan.space, plan.clearance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  // Past 4,096 columns OpenCV's float32 squares are inexact, and give some blocked cells a clearance.
  plan.clearance.setTo(0, plan.space == 0);
  plan.obstacle_extent = obstacle_extents(plan.space);
  return plan;
}

}  // namespace rsmap::sensors
