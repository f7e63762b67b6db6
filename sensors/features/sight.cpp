#include "features/features.hpp"

namespace rsmap::sensors {

std::map<std::pair<int, int>, float> sight_between_regions(const VoronoiGraph& graph) {
  constexpr int spacing = 10;
  constexpr int rays = 16;
  constexpr int reach = 5 * cells_per_m;
  std::map<std::pair<int, int>, float> sight;
  int viewpoints = 0;
  for (int y = 0; y < graph.labels.rows; y += spacing) {
    for (int x = 0; x < graph.labels.cols; x += spacing) {
      const int own = graph.labels(y, x);
      if (own == 0) continue;
      // Turning each viewpoint's fan by the golden ratio of its gap covers all directions evenly.
      const double turn = 0.618034 * ++viewpoints;
      for (int ray = 0; ray < rays; ++ray) {
        const cv::Point2f along = direction(2 * CV_PI * (ray + turn) / rays);
        int label = own;
        int entered = 0;
        for (int step = 1; label != 0; ++step) {
          const int next = step < reach ? sample(graph.labels, cv::Point2f(x, y) + step * along) : 0;
          if (next == label) continue;
          const float sector_m2 = CV_PI / rays * (step * step - entered * entered) * cell_m * cell_m;
          if (label != own) sight[std::minmax(own, label)] += sector_m2 * spacing * spacing * cell_m * cell_m / 2;
          label = next;
          entered = step;
        }
      }
    }
  }
  return sight;
}

}  // namespace rsmap::sensors
