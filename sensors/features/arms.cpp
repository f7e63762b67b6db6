#include "features/features.hpp"

namespace rsmap::sensors {

std::vector<int> arms_of(const FloorPlan& plan, const VoronoiGraph& graph, const Region& region) {
  constexpr int directions = 72;
  const float least_clearance = std::max(0.45F * cells_per_m, 0.4F * region.clearance);
  const float reach = 2 * region.clearance + 2 * cells_per_m;
  if (region.clearance < 0.6F * cells_per_m || region.clearance > 3.5F * cells_per_m) return {};

  std::array<int, directions> ends{};
  for (int i = 0; i < directions; ++i) {
    const cv::Point2f along = direction(2 * CV_PI * i / directions);
    const auto at = [&](float step) { return cv::Point2f(region.node) + step * along; };
    int step = 0;
    while (step < reach && plan.clearance_at(at(step)) >= least_clearance) step += 2;
    if (step >= reach) ends[i] = sample(graph.labels, at(reach));
  }
  std::vector<int> arms;
  for (int first = 0; first < directions; ++first) {
    if (ends[first] == 0 || ends[(first + directions - 1) % directions] != 0) continue;
    int count = 0;
    while (ends[(first + count) % directions] != 0) ++count;
    // Open floor is no arm.
    if (count > directions / 6) return {};
    arms.push_back(ends[(first + count / 2) % directions]);
  }
  return arms;
}

}  // namespace rsmap::sensors
