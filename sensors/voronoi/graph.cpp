#include "voronoi/graph.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "voronoi/blobs.hpp"
#include "voronoi/tiles.hpp"

namespace rsmap::sensors {
namespace {

constexpr int smallest_region_cells = 12;

/// Where cuts compete, the short one with wall in line, at its ends or along it, should win. Lower is better.
float cost(const FloorPlan& plan, const Cut& cut) {
  const float reach = 1.5F * cells_per_m;
  const float wall = share_along(plan.surface, cut.to, cut.along(), reach, 2) +
                     share_along(plan.surface, cut.from, -cut.along(), reach, 2);
  const float crumbs = share_along(plan.surface, cut.from + 3 * cut.along(), cut.along(), cut.width() - 6, 1);
  return (cut.width() * (1 - crumbs) + 0.5F * cells_per_m) / (0.3F + wall);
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
  std::array<std::vector<Cut>, 2> kinds;
  tbb::parallel_invoke([&] { kinds[0] = critical_cuts(plan); }, [&] { kinds[1] = wall_continuations(plan); });
  std::multimap<float, Cut> candidates;
  for (const auto& cuts : kinds) {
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

/// A region that lies along only a short stretch of every cut would have no passage, and be cut off from all places.
void connect_strays(const std::vector<Cut>& cuts, VoronoiGraph& graph) {
  std::vector<bool> is_connected(graph.regions.size());
  for (const Passage& passage : graph.passages)
    is_connected[passage.regions[0]] = is_connected[passage.regions[1]] = true;
  for (const Cut& cut : cuts) {
    const cv::Point2f aside = 1.5F * perpendicular(cut.along());
    for (int step = 1; step < cut.width(); ++step) {
      const cv::Point2f point = cut.from + step * cut.along();
      const int right = sample(graph.labels, point - aside);
      const int left = sample(graph.labels, point + aside);
      if (right == 0 || left == 0 || right == left || (is_connected[right] && is_connected[left])) continue;
      graph.passages.push_back({cut, {right, left}});
      is_connected[right] = is_connected[left] = true;
    }
  }
}

void find_nodes_and_spots(const FloorPlan& plan, VoronoiGraph& graph) {
  constexpr int robot_radius = 6;
  cv::Mat1b range = plan.elbow_room >= robot_radius;
  Blobs(range, true, false).paint(range, [](const Blobs::Blob& blob) { return 1 + 4 * std::log2(blob.area); });
  for (int y = 0; y < graph.labels.rows; ++y) {
    for (int x = 0; x < graph.labels.cols; ++x) {
      if (graph.labels(y, x) == 0) continue;
      Region& region = graph.regions[graph.labels(y, x)];
      ++region.cells;
      if (const float clearance = static_cast<float>(plan.clearance(y, x)) / FloorPlan::clearance_steps;
          clearance > region.clearance) {
        region.node = {x, y};
        region.clearance = clearance;
      }
      if (range(y, x) > region.spot_range ||
          (range(y, x) == region.spot_range && plan.elbow_room(y, x) > plan.elbow_room(region.spot))) {
        region.spot = {x, y};
        region.spot_range = range(y, x);
      }
    }
  }
}

}  // namespace

VoronoiGraph make_voronoi_graph(const FloorPlan& plan) {
  cv::Mat1b drawn(plan.space.size(), 0);
  const std::vector<Cut> cuts = draw_cuts(plan, drawn);
  cv::subtract(plan.space, drawn, drawn);
  const Blobs pieces(drawn, true, false);
  drawn.release();

  VoronoiGraph graph{cv::Mat1i(plan.space.size(), 0)};
  int count = 0;
  pieces.paint(graph.labels, [&](const Blobs::Blob& blob) { return blob.area >= smallest_region_cells ? ++count : 0; });
  grow_labels(graph.labels, plan.space, smallest_region_cells);
  graph.regions.resize(count + 1);
  find_nodes_and_spots(plan, graph);
  for (const Cut& cut : cuts) {
    const int right = region_beside(graph.labels, cut, -1);
    const int left = region_beside(graph.labels, cut, 1);
    if (right != 0 && left != 0 && right != left) graph.passages.push_back({cut, {right, left}});
  }
  connect_strays(cuts, graph);
  return graph;
}

std::map<std::pair<int, int>, float> shared_walls(const FloorPlan& plan, const VoronoiGraph& graph) {
  using Lengths = std::map<std::pair<int, int>, float>;
  constexpr int reach = 9;
  // Counting the sides of cells overstates a line's length by 4 / pi, on average over directions.
  constexpr float side_m = cell_m * CV_PI / 4;
  const auto in_tile = [&](const Tile& tile) {
    cv::Mat1i grown = graph.labels(tile.padded).clone();
    const cv::Mat1b blocked = ~plan.space(tile.padded);
    grow_labels(grown, blocked, reach);
    const cv::Rect own = tile.own - tile.padded.tl();
    Lengths lengths;
    for (int y = std::max(1, own.y); y < own.br().y; ++y) {
      for (int x = std::max(1, own.x); x < own.br().x; ++x) {
        const int here = grown(y, x);
        if (here == 0 || !blocked(y, x)) continue;
        for (const int there : {grown(y - 1, x), grown(y, x - 1)}) {
          if (there != 0 && there != here) lengths[std::minmax(here, there)] += side_m;
        }
      }
    }
    return lengths;
  };
  Lengths all;
  for (const Lengths& some : map_tiles(graph.labels.size(), 512, reach + 1, in_tile)) {
    for (const auto& [pair, length_m] : some) all[pair] += length_m;
  }
  return all;
}

}  // namespace rsmap::sensors
