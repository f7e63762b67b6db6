#include "building_files.hpp"

#include <fmt/os.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <rsmap/error.hpp>

namespace rsmap::simulator {

void write_building(const std::filesystem::path& folder, const Simulation& simulation) {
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

}  // namespace rsmap::simulator
