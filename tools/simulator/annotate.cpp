#include "annotate.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "store/store.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

/// For each region, the place that covers most of it; 0 is outside.
std::map<int, int> true_places(Database& database, std::int64_t map_id, const Simulation& simulation) {
  const cv::Mat1i regions = sensors::paint_regions(database, map_id, simulation.grid.cells.size(), "id");
  cv::Mat1w places;
  cv::resize(simulation.world.places, places, regions.size(), 0, 0, cv::INTER_NEAREST_EXACT);
  std::map<int, std::map<int, int>> overlaps;
  for (int y = 0; y < regions.rows; ++y) {
    for (int x = 0; x < regions.cols; ++x) {
      if (regions(y, x) != 0) ++overlaps[regions(y, x)][places(y, x)];
    }
  }
  std::map<int, int> result;
  for (const auto& [region, cells] : overlaps) {
    result[region] = std::ranges::max_element(cells, {}, [](const auto& entry) { return entry.second; })->first;
  }
  return result;
}

}  // namespace

void annotate(Database& database, std::int64_t map_id, const Simulation& simulation) {
  const World& world = simulation.world;
  Statement insert = database.prepare("INSERT INTO annotation (primitive_id, type, place) VALUES (?, ?, ?)");
  std::map<int, int> places = true_places(database, map_id, simulation);
  Statement is_region = database.prepare("SELECT 1 FROM region WHERE id = ?");
  for (const auto& [region, place] : places) {
    if (!is_region.with(region).step()) continue;
    const std::string_view type = place == 0 ? "outside" : world.uses.at(place) == Use::hallway ? "hallway" : "room";
    insert.with(region, type, place).finish();
  }

  const cv::Mat1b doorways = world.where(Material::doorway);
  const cv::Mat1b furniture = world.where(Material::furniture);
  constexpr float metre = 1 / World::pixel_m;
  const auto in_world = [&](cv::Point2d position) -> cv::Point2f {
    return (simulation.grid.to_pixel(position) + cv::Point2d(0.5, 0.5)) * simulation.grid.resolution_m * metre;
  };
  Statement passages = database.prepare(
      "SELECT id, region1, region2, x, y, yaw, width_m FROM passage JOIN primitive p USING (id) WHERE p.map_id = ?");
  for (passages.with(map_id); passages.step();) {
    const cv::Point2d middle(passages.real(3), passages.real(4));
    const cv::Point2d half = sensors::direction(passages.real(5)) * passages.real(6) / 2;
    const cv::Point2f from = in_world(middle - half);
    const cv::Point2f to = in_world(middle + half);
    const float width = sensors::length(to - from);
    const bool divides = places[static_cast<int>(passages.integer(1))] != places[static_cast<int>(passages.integer(2))];
    // A deep doorway may be cut at both faces, and each cut is as much the door as the other.
    const bool in_doorway =
        width > 0.5F * metre && sensors::share_along(doorways, from, (to - from) / width, width, 5) > 0.8F;
    const auto near = [&](const cv::Mat1b& mask, cv::Point2f point, float radius_m) {
      return sensors::share_around(mask, point, radius_m * metre) > 0;
    };
    std::string_view type = near(furniture, from, 0.15F) || near(furniture, to, 0.15F) ? "furniture" : "open";
    if (divides) type = near(doorways, in_world(middle), 0.7F) ? "door" : "wall";
    insert.with(passages.integer(0), in_doorway ? "door" : type, nullptr).finish();
  }
}

}  // namespace rsmap::simulator
