#include "features/survey.hpp"

#include <tbb/parallel_invoke.h>

#include <optional>

#include "grid/codecs.hpp"
#include "store/footprints.hpp"

namespace rsmap::sensors {
namespace {

void measure(const OccupancyGrid& grid, Survey& survey) {
  const FloorPlan& plan = survey.plan = make_floor_plan(grid);
  VoronoiGraph& graph = survey.graph;
  std::optional<WallAxes> axes;
  tbb::parallel_invoke([&] { axes.emplace(plan); }, [&] { graph = make_voronoi_graph(plan); });
  tbb::parallel_invoke([&] { survey.regions = region_features(grid, plan, graph, *axes); },
                       [&] { survey.passages = passage_features(plan, graph, *axes); },
                       [&] { survey.shared_walls = shared_walls(plan, graph); },
                       [&] { survey.sight = sight_between_regions(plan, graph); },
                       [&] {
                         for (const Region& region : graph.regions) survey.arms.push_back(arms_of(plan, graph, region));
                       });
  survey.axis = axes->overall();
  // A large map's masks fill most of the memory.
  FloorPlan rest{.window = plan.window, .size = plan.size, .space = plan.space, .bare = plan.bare};
  survey.plan = std::move(rest);
  survey.pockets = label_hidden_floor(grid, plan, graph);
  survey.plan = {plan.window, plan.size};
  survey.footprints = footprints_of(std::move(graph.labels), graph.regions.size() + survey.pockets.size(), grid, plan);
}

}  // namespace

Survey survey_grid(const OccupancyGrid& grid) {
  Survey survey;
  tbb::parallel_invoke([&] { survey.png = encode_png(grid.cells); }, [&] { measure(grid, survey); });
  return survey;
}

}  // namespace rsmap::sensors
