#include <tbb/parallel_for.h>

#include <algorithm>
#include <queue>
#include <unordered_set>

#include "features/features.hpp"
#include "voronoi/disjoint_sets.hpp"

namespace rsmap::sensors {
namespace {

constexpr float longest_detour_m = 40;

/// The shortest walk from one side of a passage round to the other, from the middle of one passage to the next.
float detour_m(const VoronoiGraph& graph, const std::vector<std::vector<int>>& passages_of, int closed) {
  struct Step {
    float distance_m;
    int region;
    int through;
    bool operator<(const Step& other) const { return distance_m > other.distance_m; }
  };
  const auto between_m = [&](int a, int b) {
    return length(graph.passages[a].cut.middle() - graph.passages[b].cut.middle()) * cell_m;
  };
  const auto [start, goal] = graph.passages[closed].regions;
  std::priority_queue<Step> queue;
  queue.push({0, start, closed});
  std::unordered_set<int> visited;
  while (!queue.empty() && queue.top().distance_m < longest_detour_m) {
    const Step step = queue.top();
    queue.pop();
    if (step.region == goal) return std::min(step.distance_m + between_m(step.through, closed), longest_detour_m);
    if (!visited.insert(step.region).second) continue;
    for (const int next : passages_of[step.region]) {
      const auto [a, b] = graph.passages[next].regions;
      if (next == closed || visited.contains(a + b - step.region)) continue;
      queue.push({step.distance_m + between_m(step.through, next), a + b - step.region, next});
    }
  }
  return longest_detour_m;
}

}  // namespace

std::vector<Surroundings> passage_surroundings(const VoronoiGraph& graph) {
  std::vector<std::vector<int>> passages_of(graph.regions.size());
  std::vector<int> widest_first(graph.passages.size());
  std::iota(widest_first.begin(), widest_first.end(), 0);
  for (const int passage : widest_first) {
    for (const int region : graph.passages[passage].regions) passages_of[region].push_back(passage);
  }
  std::ranges::stable_sort(widest_first, std::greater(), [&](int i) { return graph.passages[i].cut.width(); });

  std::vector<Surroundings> result(graph.passages.size());
  std::vector<Region> basins = graph.regions;
  DisjointSets sets(basins.size());
  for (const int passage : widest_first) {
    const int first = sets.find(graph.passages[passage].regions[0]);
    const int second = sets.find(graph.passages[passage].regions[1]);
    Region& a = basins[first];
    const Region& b = basins[second];
    result[passage] = {{a.cells * cell_m * cell_m, b.cells * cell_m * cell_m},
                       {a.clearance * cell_m, b.clearance * cell_m},
                       first == second};
    if (first == second) continue;
    a.cells += b.cells;
    a.clearance = std::max(a.clearance, b.clearance);
    sets.absorb(first, second);
  }
  tbb::parallel_for(0, static_cast<int>(result.size()),
                    [&](int passage) { result[passage].detour_m = detour_m(graph, passages_of, passage); });
  return result;
}

}  // namespace rsmap::sensors
