#include <tbb/parallel_for.h>

#include <algorithm>

#include "features/features.hpp"
#include "features/view.hpp"

namespace rsmap::sensors {
namespace {

constexpr float metre = cells_per_m;

/// The share of the floor's outline within 0.3 m that was seen.
float seen_share(const FloorPlan& plan, cv::Point centre) {
  constexpr int radius = 6;
  int outline = 0;
  int seen = 0;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      const cv::Point cell = centre + cv::Point(x, y);
      if (x * x + y * y > radius * radius || plan.clearance_at(cell) != 1) continue;
      ++outline;
      seen += plan.seen(cell) != 0;
    }
  }
  return outline > 0 ? static_cast<float>(seen) / outline : 0;
}

float wall_beyond(const FloorPlan& plan, cv::Point2f end, cv::Point2f outward, float distance_m) {
  return share_along(plan.surface, end, outward, distance_m * metre, 2);
}

/// A short cut's own direction is rough, so take the nearby one that has the most wall in line.
cv::Point2f wall_direction(const FloorPlan& plan, const Cut& cut) {
  cv::Point2f best;
  float most = -1;
  const float step = std::min(0.06F, 1.5F / cut.width());
  for (int turn = -5; turn <= 5; ++turn) {
    const cv::Point2f along = direction(std::atan2(cut.along().y, cut.along().x) + turn * step);
    const float wall =
        wall_beyond(plan, cut.to, along, 3) + wall_beyond(plan, cut.from, -along, 3) - 0.01F * std::abs(turn);
    if (wall > most) {
      most = wall;
      best = along;
    }
  }
  return best;
}

Features jamb_features(const FloorPlan& plan, cv::Point2f end, cv::Point2f outward) {
  const cv::Point2f across = perpendicular(outward);
  const float left = wall_beyond(plan, end + outward, across, 1.5F);
  const float right = wall_beyond(plan, end + outward, -across, 1.5F);
  int solid = 0;
  while (solid < 4 * metre && share_along(plan.space, end + solid * outward - 2 * across, across, 5, 0) < 1) ++solid;
  const float thickness =
      2 * metre * (1 - share_along(plan.space, end + 4 * outward - metre * across, across, 2 * metre, 0));
  return {{"near_wall", wall_beyond(plan, end, outward, 0.7F)},
          {"mid_wall", wall_beyond(plan, end, outward, 2)},
          {"far_wall", wall_beyond(plan, end, outward, 5)},
          {"solid_m", solid * cell_m},
          {"thickness_m", thickness * cell_m},
          {"cross_wall_least", std::min(left, right)},
          {"cross_wall_most", std::max(left, right)},
          {"near_floor", share_around(plan.space, end, 0.3F * metre)},
          {"far_floor", share_around(plan.space, end, 0.8F * metre)},
          {"seen", seen_share(plan, end)},
          {"obstacle_m", sample(plan.obstacle_dm, end) / 10.0}};
}

/// The floor visible from `inset` cells in front of a cut: on that side, and beyond the cut.
std::pair<float, float> visible_m2(const FloorPlan& plan, const Cut& cut, cv::Point2f ahead, float inset) {
  const View view(plan, cut.middle() + inset * ahead, ahead);
  float before = 0;
  float beyond = 0;
  for (int i = 0; i < View::rays; ++i) {
    const float approach = -view.directions[i].dot(ahead);
    const float own = approach > 0 ? std::min(view.ranges[i], inset / approach) : view.ranges[i];
    before += View::sector_m2(own);
    beyond += View::sector_m2(view.ranges[i]) - View::sector_m2(own);
  }
  return {before, beyond};
}

Features side_features(const FloorPlan& plan, const Cut& cut, cv::Point2f ahead) {
  const cv::Point2f middle = cut.middle();
  const cv::Point2f along = perpendicular(ahead);
  const float depth = plan.cast_ray(plan.space, middle, ahead, View::reach);
  const auto inset = [&](float distance_m) { return std::min(distance_m * metre, 0.8F * depth); };
  const auto reach_m = [&](const cv::Mat1b& mask, float distance_m, float sign) {
    return plan.cast_ray(mask, middle + inset(distance_m) * ahead, sign * along, View::reach / 2) * cell_m;
  };
  const auto breadth_m = [&](const cv::Mat1b& mask, float distance_m) {
    return reach_m(mask, distance_m, 1) + reach_m(mask, distance_m, -1);
  };
  float clearance = 0;
  for (int step = 0; step <= inset(1.2F); ++step)
    clearance = std::max(clearance, plan.clearance_at(middle + step * ahead));
  const auto [before_m2, beyond_m2] = visible_m2(plan, cut, ahead, inset(0.8F));
  return {
      {"depth_m", depth * cell_m},
      {"near_breadth_m", breadth_m(plan.space, 0.35F)},
      {"mid_breadth_m", breadth_m(plan.space, 0.7F)},
      {"far_breadth_m", breadth_m(plan.space, 1.3F)},
      {"shoulder_m", std::min(reach_m(plan.space, 0.5F, 1), reach_m(plan.space, 0.5F, -1)) - cut.width() / 2 * cell_m},
      {"clearance_m", clearance * cell_m},
      {"bare_depth_m", plan.cast_ray(plan.bare, middle, ahead, View::reach) * cell_m},
      {"bare_breadth_m", breadth_m(plan.bare, 0.9F)},
      {"view_m2", before_m2},
      {"view_through", beyond_m2 / (before_m2 + beyond_m2 + 0.01F)},
      {"clutter", share_around(plan.clutter, middle + inset(0.8F) * ahead, 0.8F * metre)}};
}

}  // namespace

std::vector<PassageFeatures> passage_features(const FloorPlan& plan, const VoronoiGraph& graph, const WallAxes& axes) {
  const std::vector<Surroundings> surroundings = passage_surroundings(graph);

  const auto measure = [&](const Passage& passage, const Surroundings& around) {
    const Cut& cut = passage.cut;
    const cv::Point2f along = wall_direction(plan, cut);
    PassageFeatures features{
        {{"narrowest", cut.narrowest ? 1.0 : 0.0},
         {"width_m", (cut.width() - 1) * cell_m},
         {"clearance_m", plan.clearance_at(cut.middle()) * cell_m},
         {"skew", axes.skew(cut.middle(), cut.along())},
         {"wall_skew", axes.skew(cut.middle(), along)},
         {"line_wall", (wall_beyond(plan, cut.to, along, 10) + wall_beyond(plan, cut.from, -along, 10)) / 2},
         {"wall_on_cut", share_along(plan.surface, cut.from + 3 * cut.along(), cut.along(), cut.width() - 6, 2)},
         {"clutter", share_along(plan.clutter, cut.from, cut.along(), cut.width(), 0)},
         {"unseen", share_along(plan.unseen, cut.from, cut.along(), cut.width(), 2)},
         {"bypassed", around.bypassed ? 1.0 : 0.0},
         {"detour_m", around.detour_m}},
        passage.regions,
        {side_features(plan, cut, -perpendicular(along)), side_features(plan, cut, perpendicular(along))},
        {jamb_features(plan, cut.from, -along), jamb_features(plan, cut.to, along)}};
    for (const int side : {0, 1}) {
      features.sides[side].push_back({"basin_m2", around.basin_m2[side]});
      features.sides[side].push_back({"basin_clearance_m", around.basin_clearance_m[side]});
    }
    if (around.basin_m2[0] > around.basin_m2[1]) {
      std::swap(features.regions[0], features.regions[1]);
      std::swap(features.sides[0], features.sides[1]);
    }
    if (wall_beyond(plan, cut.from, -along, 2) > wall_beyond(plan, cut.to, along, 2)) {
      std::swap(features.jambs[0], features.jambs[1]);
    }
    return features;
  };
  std::vector<PassageFeatures> result(graph.passages.size());
  tbb::parallel_for(size_t{0}, result.size(),
                    [&](size_t i) { result[i] = measure(graph.passages[i], surroundings[i]); });
  return result;
}

}  // namespace rsmap::sensors
