#include "voronoi/graph.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace rsmap::sensors {
namespace {

constexpr int smallest_region_cells = 12;

/// Where cuts compete, the short one with wall in line at its ends should win. Lower is better.
float cost(const FloorPlan& plan, const Cut& cut) {
  const float reach = 1.5F * cells_per_m;
  const float wall = share_along(plan.surface, cut.to, cut.along(), reach, 2) +
                     share_along(plan.surface, cut.from, -cut.along(), reach, 2);
  return (cut.width() + 0.5F * cells_per_m) / (0.3F + wall);
}

/// Whether the cut crosses one that is drawn, or runs close beside one for most of its length.
bool collides(const cv::Mat1b& drawn, const Cut& cut) {
  cv::LineIterator line(drawn, cut.from, cut.to, 4);
  for (int i = 0; i < line.count - 4; ++i, ++line) {
    if (i >= 4 && **line) return true;
  }
  return share_along(drawn, cut.from, cut.along(), cut.width(), 4) > 0.7F;
}

/// Draws as many cuts as fit, and returns those.
std::vector<Cut> draw_cuts(const FloorPlan& plan, cv::Mat1b& drawn) {
  std::multimap<float, Cut> candidates;
  for (const auto& cuts : {critical_cuts(plan), wall_continuations(plan)}) {
    for (const Cut& cut : cuts) candidates.emplace(cost(plan, cut), cut);
  }
  std::vector<Cut> kept;
  for (const auto& [rank, cut] : candidates) {
    if (collides(drawn, cut)) continue;
    cv::line(drawn, cut.from, cut.to, 255);
    kept.push_back(cut);
  }
  return kept;
}

/// The region that lies along most of one side of the cut, or 0.
int region_beside(const cv::Mat1i& labels, const Cut& cut, float side) {
  std::map<int, int> votes{{0, 0}};
  const cv::Point2f start = cut.from + 1.5F * side * perpendicular(cut.along());
  for (int step = 1; step < cut.width(); ++step) {
    if (const int label = sample(labels, start + step * cut.along())) ++votes[label];
  }
  return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

}  // namespace

VoronoiGraph make_voronoi_graph(const FloorPlan& plan) {
  cv::Mat1b drawn(plan.space.size(), 0);
  const std::vector<Cut> cuts = draw_cuts(plan, drawn);

  VoronoiGraph graph;
  const Blobs pieces(plan.space & ~drawn, 4);
  std::vector<int> labels(pieces.count());
  int count = 0;
  for (int i = 1; i < pieces.count(); ++i) labels[i] = pieces.area(i) >= smallest_region_cells ? ++count : 0;
  graph.labels = pieces.paint(labels);
  grow_labels(graph.labels, plan.space, smallest_region_cells);

  graph.regions.resize(count + 1);
  std::vector<float> spot_merit(count + 1);
  for (int y = 0; y < graph.labels.rows; ++y) {
    for (int x = 0; x < graph.labels.cols; ++x) {
      Region& region = graph.regions[graph.labels(y, x)];
      ++region.cells;
      const float clearance = plan.clearance(y, x);
      if (clearance > region.clearance) region = {{x, y}, clearance, region.cells, region.spot};
      const float merit = plan.clutter(y, x) ? clearance / 100 : clearance;
      if (merit > spot_merit[graph.labels(y, x)]) {
        spot_merit[graph.labels(y, x)] = merit;
        region.spot = {x, y};
      }
    }
  }
  for (const Cut& cut : cuts) {
    const int right = region_beside(graph.labels, cut, -1);
    const int left = region_beside(graph.labels, cut, 1);
    if (right != 0 && left != 0 && right != left) graph.passages.push_back({cut, {right, left}});
  }
  return graph;
}

std::map<std::pair<int, int>, float> shared_walls(const FloorPlan& plan, const VoronoiGraph& graph) {
  cv::Mat1i grown = graph.labels.clone();
  grow_labels(grown, ~plan.space, cvRound(0.45F * cells_per_m));
  // Counting the sides of cells overstates a line's length by 4 / pi, on average over directions.
  constexpr float side_m = cell_m * CV_PI / 4;
  std::map<std::pair<int, int>, float> lengths;
  for (int y = 1; y < grown.rows; ++y) {
    for (int x = 1; x < grown.cols; ++x) {
      const int here = grown(y, x);
      if (here == 0 || plan.space(y, x)) continue;
      for (const int there : {grown(y - 1, x), grown(y, x - 1)}) {
        if (there != 0 && there != here) lengths[std::minmax(here, there)] += side_m;
      }
    }
  }
  return lengths;
}

}  // namespace rsmap::sensors
