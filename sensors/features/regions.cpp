#include <tbb/parallel_for.h>

#include <algorithm>

#include "features/features.hpp"
#include "features/view.hpp"

namespace rsmap::sensors {
namespace {

/// Sums over a region's cells, with positions in the map's frame and relative to its node.
struct Sums {
  cv::Point2d position;
  double xx = 0, yy = 0, xy = 0;
  int wall = 0, frontier = 0, clutter = 0, unseen = 0;
  /// Of its outline, along and across the walls' main direction.
  cv::Point2f least{INFINITY, INFINITY}, most{-INFINITY, -INFINITY};
};

std::vector<Sums> sum_cells(const OccupancyGrid& grid, const FloorPlan& plan, const VoronoiGraph& graph,
                            cv::Point2f axis) {
  const auto to_map = [&](cv::Point2d cell) { return grid.to_map(plan.to_grid(cell)); };
  const cv::Point2d right = to_map({1, 0}) - to_map({0, 0});
  const cv::Point2d down = to_map({0, 1}) - to_map({0, 0});
  std::vector<Sums> sums(graph.regions.size());
  for (int y = 0; y < graph.labels.rows; ++y) {
    for (int x = 0; x < graph.labels.cols; ++x) {
      const int label = graph.labels(y, x);
      if (label == 0) continue;
      Sums& sum = sums[label];
      const cv::Point node = graph.regions[label].node;
      const cv::Point2d offset = (x - node.x) * right + (y - node.y) * down;
      sum.position += offset;
      sum.xx += offset.x * offset.x;
      sum.yy += offset.y * offset.y;
      sum.xy += offset.x * offset.y;
      sum.clutter += plan.clutter(y, x) != 0;
      sum.unseen += plan.unseen(y, x) != 0;
      if (plan.clearance(y, x) <= FloorPlan::clearance_steps) ++(plan.seen(y, x) ? sum.wall : sum.frontier);
      if (graph.labels(y, x - 1) == label && graph.labels(y, x + 1) == label) continue;
      const cv::Point2f aligned = turned(cv::Point2f(x, y), {axis.x, -axis.y});
      sum.least = {std::min(sum.least.x, aligned.x), std::min(sum.least.y, aligned.y)};
      sum.most = {std::max(sum.most.x, aligned.x + 1), std::max(sum.most.y, aligned.y + 1)};
    }
  }
  return sums;
}

/// The median width of the space along a line of sight, which doors and junctions barely change.
float usual_width(const FloorPlan& plan, cv::Point2f from, cv::Point2f along, float distance) {
  std::array<float, 9> widths{};
  const cv::Point2f across = perpendicular(along);
  for (size_t i = 0; i < widths.size(); ++i) {
    const cv::Point2f point = from + along * (distance * (i + 0.5F) / widths.size());
    widths[i] =
        plan.cast_ray(plan.bare, point, across, View::reach) + plan.cast_ray(plan.bare, point, -across, View::reach);
  }
  std::ranges::sort(widths);
  return widths[widths.size() / 2];
}

Features view_features(const FloorPlan& plan, cv::Point2f node) {
  const View view(plan, node, {1, 0});
  const auto chord = [&](int ray) { return view.ranges[ray] + view.ranges[(ray + View::rays / 2) % View::rays]; };
  float area_m2 = 0;
  float walled = 0;
  int longest = 0;
  for (int i = 0; i < View::rays; ++i) {
    area_m2 += View::sector_m2(view.ranges[i]);
    walled += sample(plan.seen, node + view.ranges[i] * view.directions[i]) != 0;
    if (chord(i) > chord(longest)) longest = i;
  }
  const cv::Point2f along = view.directions[longest];
  const float width = usual_width(plan, node + view.ranges[longest] * along, -along, chord(longest));
  return {{"view_m2", area_m2},
          {"view_length_m", chord(longest) * cell_m},
          {"view_width_m", std::max(width, 1.0F) * cell_m},
          {"view_walled", walled / View::rays}};
}

}  // namespace

std::vector<Features> region_features(const OccupancyGrid& grid, const FloorPlan& plan, const VoronoiGraph& graph,
                                      const WallAxes& axes) {
  const std::vector<Sums> sums = sum_cells(grid, plan, graph, axes.overall());
  std::vector<Features> features(graph.regions.size());
  tbb::parallel_for(size_t{1}, graph.regions.size(), [&](size_t label) {
    const Region& region = graph.regions[label];
    const Sums& sum = sums[label];
    const double cells = region.cells;
    const cv::Point2d mean = sum.position / cells;
    const cv::Point2d centroid = grid.to_map(plan.to_grid(region.node)) + mean;
    constexpr double within_cell = cell_m * cell_m / 12;
    features[label] = view_features(plan, region.node);
    features[label].insert(
        features[label].end(),
        {{"area_m2", cells * cell_m * cell_m},
         {"clearance_m", region.clearance * cell_m},
         {"mean_x", centroid.x},
         {"mean_y", centroid.y},
         {"var_x", sum.xx / cells - mean.x * mean.x + within_cell},
         {"var_y", sum.yy / cells - mean.y * mean.y + within_cell},
         {"cov_xy", sum.xy / cells - mean.x * mean.y},
         {"least_u", sum.least.x * cell_m},
         {"most_u", sum.most.x * cell_m},
         {"least_v", sum.least.y * cell_m},
         {"most_v", sum.most.y * cell_m},
         {"elbow_room_m", plan.elbow_room(region.spot) * cell_m},
         {"drivable_m2", region.spot_range > 0 ? std::exp2((region.spot_range - 1) / 4.0) * cell_m * cell_m : 0},
         {"wall_m", sum.wall * cell_m},
         {"frontier_m", sum.frontier * cell_m},
         {"clutter", sum.clutter / cells},
         {"unseen", sum.unseen / cells}});
  });
  return features;
}

}  // namespace rsmap::sensors
