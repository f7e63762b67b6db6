#include <fmt/os.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

#include "annotate.hpp"
#include "in_parallel.hpp"
#include "scenario.hpp"
#include "store/store.hpp"

namespace rsmap::simulator {
namespace {

/// A cluttered, scanned office that shows well in a small picture.
constexpr std::uint64_t sample_seed = 1'000'004;

void write_sample(const std::filesystem::path& folder, std::uint64_t seed) {
  const Simulation simulation = simulate(seed);

  cv::Mat1w rooms;
  cv::resize(simulation.world.places, rooms, simulation.grid.cells.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  if (!cv::imwrite(folder / "building.pgm", simulation.grid.cells) || !cv::imwrite(folder / "true_places.png", rooms)) {
    throw Error(fmt::format("cannot write into {}", folder.string()));
  }
  fmt::output_file((folder / "building.yaml").string())
      .print(
          "image: building.pgm\nresolution: {}\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: "
          "0.196\n",
          simulation.grid.resolution_m);
}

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
