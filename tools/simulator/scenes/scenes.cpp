#include <fmt/format.h>
#include <fmt/os.h>

#include <numeric>

#include "building_files.hpp"
#include "categories/categories.hpp"
#include "scenario.hpp"
#include "scenes/tour.hpp"

namespace rsmap::simulator {
namespace {

constexpr int frames_per_place = 100;
constexpr float share_right = 0.68F;
constexpr float frames_per_mistake = 10;
constexpr int categories = category_names.size();

/// Keeps to one wrong category for a run of frames. Its scores look the same whether it is right or wrong.
class ErringClassifier {
 public:
  std::array<float, categories> scores(int truth, Random& random) {
    errs_ = errs_ ? !random.chance(1 / frames_per_mistake)
                  : random.chance((1 - share_right) / share_right / frames_per_mistake);
    if (!errs_ || mistake_ == truth) mistake_ = (truth + 1 + random.below(categories - 1)) % categories;
    std::array<float, categories> shares{};
    for (float& share : shares) share = random.log_between(0.01F, 0.3F);
    shares[errs_ ? mistake_ : truth] = random.log_between(0.4F, 4);
    const float total = std::accumulate(shares.begin(), shares.end(), 0.F);
    for (float& share : shares) share /= total;
    return shares;
  }

 private:
  bool errs_ = false;
  int mistake_ = 0;
};

void write_sample(const std::filesystem::path& folder, std::uint64_t seed) {
  const Simulation simulation = simulate(seed);
  const World& world = simulation.world;
  write_building(folder, simulation);
  Random random(seed);
  const std::map<int, UsedPlace> places = assign_categories(world, random);
  auto truth = fmt::output_file((folder / "true_categories.csv").string());
  truth.print("place,category\n");
  for (const auto& [number, place] : places) truth.print("{},{}\n", number, name_of(place.category));

  auto scores = fmt::output_file((folder / "walk.scenes.csv").string());
  auto walk = fmt::output_file((folder / "true_walk.csv").string());
  scores.print("x,y,yaw,{}\n", fmt::join(category_names, ","));
  walk.print("category\n");
  ErringClassifier classifier;
  const sensors::OccupancyGrid& grid = simulation.grid;
  for (const TourFrame& frame : tour_of(simulation, frames_per_place, random)) {
    const Category category = places.at(frame.place).category;
    const cv::Point2d at =
        grid.to_map(cv::Point2d(frame.pixel) * (World::pixel_m / grid.resolution_m) - cv::Point2d(0.5, 0.5));
    scores.print("{:.3f},{:.3f},{:.3f},{:.3f}\n", at.x, at.y, frame.yaw,
                 fmt::join(classifier.scores(static_cast<int>(category), random), ","));
    walk.print("{}\n", name_of(category));
  }
}

const Scenario scenes("scenes", "a building, and the scores of an erring scene classifier on a walk through it",
                      write_sample, nullptr, 1'000'004);

}  // namespace
}  // namespace rsmap::simulator
