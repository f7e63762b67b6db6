#include <fmt/os.h>
#include <tbb/parallel_pipeline.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

#include "annotate.hpp"
#include "store/store.hpp"

namespace rsmap::simulator {
namespace {

/// A cluttered, scanned office that shows well in a small picture.
constexpr std::uint64_t sample_seed = 1'000'004;

void write_sample(const std::filesystem::path& folder, std::uint64_t seed) {
  const Simulation simulation = simulate(seed);
  std::filesystem::create_directories(folder);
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

void write_training_maps(const std::string& path, std::uint64_t first_seed, int count) {
  Database database(path);
  database.execute("BEGIN");
  std::uint64_t next = first_seed;
  const auto seeds = [&](tbb::flow_control& flow) {
    if (next == first_seed + count) flow.stop();
    return next++;
  };
  const auto build = [](std::uint64_t seed) { return std::pair(seed, simulate(seed)); };
  const auto store = [&](const std::pair<std::uint64_t, Simulation>& made) {
    const std::string name = fmt::format("simulated {}", made.first);
    // A robot that never left its corner has nothing to teach.
    const sensors::OccupancyGrid& grid = made.second.grid;
    if (cv::countNonZero(grid.cells == sensors::free_cell) * grid.resolution_m * grid.resolution_m < 20) return;
    annotate(database, sensors::store_grid(database, name, "rsmap-simulate", grid), made.second);
  };
  using Made = std::pair<std::uint64_t, Simulation>;
  tbb::parallel_pipeline(8, tbb::make_filter<void, std::uint64_t>(tbb::filter_mode::serial_in_order, seeds) &
                                tbb::make_filter<std::uint64_t, Made>(tbb::filter_mode::parallel, build) &
                                tbb::make_filter<Made, void>(tbb::filter_mode::serial_in_order, store));
  database.execute("COMMIT");
}

int run(int argc, char** argv) {
  CLI::App app("Simulates buildings, and the maps that robots and people make of them.", "rsmap-simulate");
  std::string folder;
  std::string database;
  std::uint64_t seed = 0;
  int count = 100;
  auto* output = app.add_option_group("Output")->require_option(1);
  output->add_option("--sample", folder, "Write one map into this folder, as building.yaml and its image");
  output->add_option("--database", database, "Add annotated maps to this database, for training");
  const auto* seed_option = app.add_option("--seed", seed, "The building, or the first of them");
  app.add_option("--count", count, "How many buildings go into the database")->check(CLI::PositiveNumber);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (database.empty()) {
    write_sample(folder, *seed_option ? seed : sample_seed);
  } else {
    write_training_maps(database, seed, count);
  }
  return 0;
}

}  // namespace
}  // namespace rsmap::simulator

int main(int argc, char** argv) {
  try {
    return rsmap::simulator::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "rsmap-simulate: %s\n", error.what());
    return 1;
  }
}
