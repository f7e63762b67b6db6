#include "voronoi/floor_plan.hpp"

#include <tbb/parallel_invoke.h>

#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

#include "voronoi/blobs.hpp"
#include "voronoi/clearance.hpp"

namespace rsmap::sensors {
namespace {

constexpr float small_obstacle_m = 0.75F;
constexpr float furniture_m = 3.0F;
constexpr float smallest_floor_m2 = 0.4F;

/// A badly seen wall breaks into pieces as small as furniture, but they stay in line.
bool in_line_with_wall(const cv::Mat1b& occupied, cv::Point2f centre) {
  constexpr int directions = 36;
  constexpr float reach = 1.0F * cells_per_m;
  for (int i = 0; i < directions; ++i) {
    const cv::Point2f along = direction(CV_PI * i / directions);
    const float near = share_along(occupied, centre - reach * along, along, 2 * reach, 1);
    if (near > 0.62F) return true;
    if (near > 0.35F && share_along(occupied, centre - 2 * reach * along, along, 4 * reach, 1) > 0.56F) return true;
  }
  return false;
}

/// Fills `space`, `bare` and `clutter` by taking islands out of the floor.
void remove_islands(FloorPlan& plan, const cv::Mat1b& floor, const cv::Mat1b& occupied) {
  const Blobs islands(floor, false, true);
  const auto is_within = [](const Blobs::Blob& blob, float extent_m) {
    return blob.box.x > 0 && blob.extent() * cell_m < extent_m;
  };
  cv::Mat1b small_obstacles(floor.size(), 0);
  islands.paint(small_obstacles, [&](const Blobs::Blob& blob) {
    return 255 * (is_within(blob, small_obstacle_m) && (blob.area <= 2 || !in_line_with_wall(occupied, blob.centre)));
  });
  plan.space = floor | small_obstacles;
  plan.clutter = morph(small_obstacles, cv::MORPH_DILATE, 3);
  plan.bare = floor.clone();
  islands.paint(plan.bare, [&](const Blobs::Blob& blob) { return 255 * is_within(blob, furniture_m); });
}

void remove_cracks(cv::Mat1b& space) {
  const Blobs pieces(morph(space, cv::MORPH_OPEN, 2), true, false);
  space = 0;
  pieces.paint(space, [](const Blobs::Blob& blob) { return 255 * (blob.area * cell_m * cell_m >= smallest_floor_m2); });
}

/// Fills the masks that come straight from the grid, and `occupied`. Returns the floor.
cv::Mat1b read_masks(const OccupancyGrid& grid, FloorPlan& plan, cv::Mat1b& occupied) {
  // A wall one pixel thick must survive shrinking.
  const double wall_share = std::min(0.3, 0.4 * grid.resolution_m / cell_m);
  occupied = plan.resample(grid.cells(plan.window) <= faint_cell, wall_share);
  const cv::Mat1b free = plan.resample(grid.cells(plan.window) == free_cell, 0.45) - occupied;
  plan.seen = morph(occupied, cv::MORPH_DILATE, 2);
  plan.unseen = morph(free, cv::MORPH_CLOSE, 2) - (free | morph(occupied, cv::MORPH_DILATE, 1));
  cv::Mat1b floor = free | plan.unseen;
  plan.surface = occupied & morph(floor, cv::MORPH_DILATE, 2);
  return floor;
}

}  // namespace

cv::Mat1b FloorPlan::resample(const cv::Mat1b& mask, double share) const {
  cv::Mat1b result(size, 0);
  cv::Mat1b inner = result(inside());
  cv::resize(mask, inner, inner.size(), 0, 0, inner.cols < mask.cols ? cv::INTER_AREA : cv::INTER_NEAREST_EXACT);
  cv::threshold(inner, inner, 255 * share, 255, cv::THRESH_BINARY);
  return result;
}

float FloorPlan::cast_ray(const cv::Mat1b& mask, cv::Point2f from, cv::Point2f along, float limit) const {
  for (int step = 0; step < limit; step += leap(from + step * along)) {
    if (!sample(mask, from + step * along)) return step;
  }
  return limit;
}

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
  plan.size = {std::max(1, cvRound(extent.width)) + 2 * FloorPlan::margin,
               std::max(1, cvRound(extent.height)) + 2 * FloorPlan::margin};

  cv::Mat1b occupied;
  const cv::Mat1b floor = read_masks(grid, plan, occupied);
  remove_islands(plan, floor, occupied);
  occupied.release();
  remove_cracks(plan.space);
  if (cv::countNonZero(plan.space) == 0) {
    throw Error("the map has no free space large enough to stand in: is its resolution right?");
  }
  tbb::parallel_invoke([&] { plan.clearance = clearance_of(plan.space, FloorPlan::clearance_steps); },
                       [&] {
                         cv::distanceTransform(floor, plan.elbow_room, cv::DIST_L1, 3, CV_8U);
                         plan.obstacle_dm = cv::Mat1b::zeros(floor.size());
                         Blobs(plan.space, false, true).paint(plan.obstacle_dm, [](const Blobs::Blob& blob) {
                           return std::min(blob.extent() * cell_m * 10, 200.0F);
                         });
                       });
  return plan;
}

}  // namespace rsmap::sensors
