#include <fmt/core.h>

#include "annotate.hpp"
#include "building_files.hpp"
#include "in_parallel.hpp"
#include "scenario.hpp"
#include "store/store.hpp"

namespace rsmap::simulator {
namespace {

/// A cluttered, scanned office that shows well in a small picture.
constexpr std::uint64_t sample_seed = 1'000'005;

void write_sample(const std::filesystem::path& folder, std::uint64_t seed) { write_building(folder, simulate(seed)); }

void add_buildings(Database& database, std::uint64_t first_seed, int count) {
  make_in_parallel(first_seed, count, simulate, [&](std::uint64_t seed, const Simulation& made) {
    // A robot that never left its corner has nothing to teach.
    const sensors::OccupancyGrid& grid = made.grid;
    if (cv::countNonZero(grid.cells == sensors::free_cell) * grid.resolution_m * grid.resolution_m < 20) return;
    annotate(database, sensors::store_grid(database, fmt::format("simulated {}", seed), "rsmap-simulate", grid), made);
  });
}

const Scenario buildings("buildings", "occupancy grids of rooms and hallways", write_sample, add_buildings,
                         sample_seed);

}  // namespace
}  // namespace rsmap::simulator
