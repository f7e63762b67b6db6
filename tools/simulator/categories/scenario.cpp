#include <fmt/os.h>

#include <rsmap/sensors.hpp>

#include "annotate.hpp"
#include "categories.hpp"
#include "in_parallel.hpp"
#include "scenario.hpp"
#include "store/store.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

struct SeenObject {
  std::string_view name;
  float size_m;
  /// Its number in World::places.
  int place;
  cv::Point2d position;
};

struct UsedBuilding {
  explicit UsedBuilding(std::uint64_t seed)
      : simulation(simulate(seed)), random(~seed), places(assign_categories(simulation.world, random)) {}

  [[nodiscard]] cv::Point2d in_grid(cv::Point pixel) const {
    return (cv::Point2d(pixel) + cv::Point2d(0.5, 0.5)) * (World::pixel_m / simulation.grid.resolution_m) -
           cv::Point2d(0.5, 0.5);
  }

  /// Maps it anew, by a robot that stays out of some rooms and stops at some line. That leaves frontiers.
  void explore_partly() {
    World visited = simulation.world;
    const float skipped = random.between(0.1F, 0.6F);
    std::erase_if(visited.uses, [&](const auto& use) { return use.second == Use::room && random.chance(skipped); });
    visited.places = visited.places.clone();
    visited.places.colRange(cvFloor(visited.places.cols * random.between(0.4F, 0.9F)), visited.places.cols) = 0;
    simulation.grid.cells = scan(visited, simulation.grid.resolution_m, random);
  }

  /// Half of the robots have no detector, and the others see a share of the objects.
  std::vector<SeenObject> detect_objects() {
    const float share = random.chance(0.5F) ? random.between(0.1F, 0.8F) : 0;
    std::vector<SeenObject> seen;
    for (const auto& [number, place] : places) {
      for (const TypicalObject& object : typical_objects(simulation.world, number, place, random)) {
        if (!random.chance(share)) continue;
        const ObjectKind& taken_for =
            random.chance(0.1F) ? object_kinds()[random.below(object_kinds().size())] : *object.kind;
        seen.push_back({taken_for.name, object.size_m, number, simulation.grid.to_map(in_grid(object.pixel))});
      }
    }
    return seen;
  }

  Simulation simulation;
  Random random;
  std::map<int, UsedPlace> places;
};

/// A label at one point of each place that the robot saw. A fifth are wrong.
void write_sample(const std::filesystem::path& folder, std::uint64_t seed) {
  constexpr int most_tries = 200;
  UsedBuilding building(seed);
  const sensors::OccupancyGrid& grid = building.simulation.grid;
  const cv::Mat1b free = grid.cells == sensors::free_cell;
  auto file = fmt::output_file((folder / "labels.csv").string());
  file.print("x,y,category,truth\n");
  for (const auto& [number, place] : building.places) {
    for (int tries = 0; tries < most_tries; ++tries) {
      const cv::Point pixel = building.random.inside(place.bounds);
      const cv::Point2d cell = building.in_grid(pixel);
      if (building.simulation.world.places(pixel) != number ||
          sensors::share_around(free, cell, 0.3 / grid.resolution_m) < 1)
        continue;
      const size_t error = building.random.chance(0.2F) ? 1 + building.random.below(category_names.size() - 1) : 0;
      file.print("{:.2f},{:.2f},{},{}\n", grid.to_map(cell).x, grid.to_map(cell).y,
                 category_names[(static_cast<size_t>(place.category) + error) % category_names.size()],
                 name_of(place.category));
      break;
    }
  }
}

/// Each region gets its true category as certain evidence.
void label_regions(Database& database, std::int64_t map_id, const UsedBuilding& building) {
  Statement insert = database.prepare(R"(
    INSERT INTO category_evidence (map_id, region_id, category, likelihood)
    SELECT map_id, id, ?, 1 FROM region JOIN annotation ON primitive_id = id WHERE map_id = ? AND place = ?)");
  for (const auto& [number, place] : building.places) insert.with(name_of(place.category), map_id, number).finish();
}

/// An object goes to the mapped place that has the most floor of its true one.
void add_objects(Database& database, std::int64_t map_id, const std::vector<SeenObject>& objects) {
  Statement insert = database.prepare(R"(
    INSERT INTO object (map_id, type, place_id, x, y, width_m)
    SELECT ?1, ?2, place_id, ?3, ?4, ?5 FROM region r JOIN primitive USING (id) JOIN annotation ON primitive_id = id
    WHERE r.map_id = ?1 AND place = ?6 AND place_id IS NOT NULL GROUP BY place_id ORDER BY sum(area_m2) DESC LIMIT 1)");
  for (const auto& [name, size_m, place, position] : objects)
    insert.with(map_id, name, position.x, position.y, size_m, place).finish();
}

/// The maps go through the shipped indoor model, so that categories are learned on places as it finds them.
void add_buildings(Database& database, std::uint64_t first_seed, int count) {
  std::map<std::int64_t, std::vector<SeenObject>> objects;
  const auto make = [](std::uint64_t seed) {
    UsedBuilding building(seed);
    if (building.random.chance(0.6F)) building.explore_partly();
    return building;
  };
  make_in_parallel(first_seed, count, make, [&](std::uint64_t seed, UsedBuilding building) {
    const sensors::OccupancyGrid& grid = building.simulation.grid;
    if (cv::countNonZero(grid.cells == sensors::free_cell) * grid.resolution_m * grid.resolution_m < 20) return;
    const std::int64_t map_id =
        sensors::store_grid(database, fmt::format("simulated {}", seed), "rsmap-simulate", grid);
    find_places(database, map_id);
    annotate(database, map_id, building.simulation);
    label_regions(database, map_id, building);
    objects[map_id] = building.detect_objects();
  });
  for (const auto& [map_id, seen] : objects) add_objects(database, map_id, seen);
}

const Scenario categories("categories",
                          "buildings whose places have categories; a sample is labels for that of buildings",
                          write_sample, add_buildings);

}  // namespace
}  // namespace rsmap::simulator
