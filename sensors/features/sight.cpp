#include "features/features.hpp"
#include "voronoi/tiles.hpp"

namespace rsmap::sensors {
namespace {

using Sight = std::map<std::pair<int, int>, float>;

constexpr int spacing = 10;
constexpr int rays = 16;
constexpr int reach = 5 * cells_per_m;

void look_around(const FloorPlan& plan, const cv::Mat1i& labels, cv::Point from, Sight& sight) {
  const int own = labels(from);
  // Turning each viewpoint's fan by an irrational share of its gap covers all directions evenly.
  const double turn = (0.618034 * from.x + 0.754878 * from.y) / spacing;
  const cv::Point2f between_rays = direction(2 * CV_PI / rays);
  cv::Point2f along = direction(2 * CV_PI * turn / rays);
  for (int ray = 0; ray < rays; ++ray, along = turned(along, between_rays)) {
    int label = own;
    int entered = 0;
    for (int step = 1; label != 0;) {
      const cv::Point2f point = cv::Point2f(from) + step * along;
      const int next = step < reach ? sample(labels, point) : 0;
      if (next != label) {
        const float sector_m2 = CV_PI / rays * (step * step - entered * entered) * cell_m * cell_m;
        if (label != own) sight[std::minmax(own, label)] += sector_m2 * spacing * spacing * cell_m * cell_m / 2;
        label = next;
        entered = step;
      }
      step += std::min(plan.leap(point), 5);
    }
  }
}

}  // namespace

Sight sight_between_regions(const FloorPlan& plan, const VoronoiGraph& graph) {
  const auto from_tile = [&](const Tile& tile) {
    const auto first = [](int start) { return (start + spacing - 1) / spacing * spacing; };
    Sight sight;
    for (int y = first(tile.own.y); y < tile.own.br().y; y += spacing) {
      for (int x = first(tile.own.x); x < tile.own.br().x; x += spacing) {
        if (graph.labels(y, x) != 0) look_around(plan, graph.labels, {x, y}, sight);
      }
    }
    return sight;
  };
  Sight all;
  for (const Sight& some : map_tiles(graph.labels.size(), 256, 0, from_tile)) {
    for (const auto& [pair, m4] : some) all[pair] += m4;
  }
  return all;
}

}  // namespace rsmap::sensors
