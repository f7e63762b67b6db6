#include "world.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "grid/image.hpp"

namespace rsmap::simulator {
namespace {

Style random_style(bool drawn, Random& random) {
  const auto sometimes = [&](float chance, float most) { return random.chance(chance) ? random.between(0, most) : 0; };
  const bool cubicles = random.chance(0.07F);
  return {.room_width_m = random.log_between(2.2F, cubicles ? 4 : 7),
          .room_depth_m = random.log_between(2.2F, cubicles ? 4 : 8),
          .hallway_width_m = random.log_between(1.2F, cubicles ? 2.2F : 3.8F),
          .wall_m = random.log_between(0.05F, 0.35F),
          .door_width_m = random.log_between(0.75F, drawn ? 1.6F : 1.2F),
          .wide_door = 0.06F + sometimes(0.4F, 0.5F),
          .open_front = cubicles ? 0.9F : 0.02F + sometimes(0.25F, 0.5F),
          .door_leaf = sometimes(drawn ? 0.15F : 0.7F, 0.8F),
          .side_door = 0.05F + sometimes(0.5F, 0.7F),
          .glass_wall = drawn ? 0 : sometimes(0.35F, 0.6F),
          .faint_patch = drawn ? 0 : sometimes(0.6F, 0.5F),
          .worn_wall = drawn ? 0 : sometimes(0.5F, 0.6F),
          .window = drawn ? 0 : sometimes(0.4F, 1),
          .locked = sometimes(0.6F, 0.3F),
          .sealed = drawn ? 0.015F : 0,
          .clutter = drawn ? sometimes(0.8F, 0.6F) : random.between(0.3F, 1.5F),
          .dividers = sometimes(drawn ? 0.15F : 0.8F, 1),
          .leggy = random.between(drawn ? 0.8F : 0.15F, 1)};
}

World rasterise(const Building& building) {
  std::vector<cv::Point2f> corners;
  for (const Shape& shape : building.shapes) corners.insert(corners.end(), shape.outline.begin(), shape.outline.end());
  const cv::Rect2f bounds = grown(cv::boundingRect(corners), 3);
  const cv::Size size = bounds.size() / World::pixel_m;
  World world{cv::Mat1b(size, static_cast<uchar>(Material::outside)), cv::Mat1w(size, 0)};
  for (const Shape& shape : building.shapes) {
    std::vector<cv::Point> outline;
    outline.reserve(shape.outline.size());
    for (const cv::Point2f& point : shape.outline) outline.emplace_back((point - bounds.tl()) / World::pixel_m);
    cv::fillPoly(world.materials, outline, static_cast<int>(shape.material));
    if (shape.place != 0) cv::fillPoly(world.places, outline, shape.place);
  }
  for (const Cell& cell : building.cells) world.uses[cell.place] = cell.use;
  return world;
}

/// Maps get resized and saved in other greys on their way to a user.
cv::Mat1b weathered(const cv::Mat1b& cells, Random& random) {
  if (random.chance(0.2F)) {
    // A strict threshold leaves much of each wall unknown.
    cv::Mat1b dice(cells.size());
    for (uchar& die : dice) die = random.below(3);
    cv::Mat1b thinned = cells.clone();
    return thinned.setTo(sensors::unknown_cell, (cells == sensors::occupied_cell) & (dice > 0));
  }
  cv::Mat1b grey = cells.clone();
  grey.setTo(random.chance(0.5F) ? sensors::unknown_cell : cvRound(random.between(128, 230)),
             cells == sensors::unknown_cell);
  cv::GaussianBlur(grey, grey, {3, 3}, random.between(0.3F, 0.7F));
  return sensors::classify_greys(grey);
}

}  // namespace

Simulation simulate(std::uint64_t seed) {
  Random random(seed);
  const bool drawn = random.chance(0.4F);
  const Style style = random_style(drawn, random);
  Building building = construct(lay_out(style, random), style, random);
  furnish(building, style, random);
  distort(building, random);

  Simulation simulation{rasterise(building)};
  sensors::OccupancyGrid& grid = simulation.grid;
  grid.resolution_m = random.chance(0.6F) ? 0.05 : cvRound(random.log_between(30, 100)) / 1000.0;
  if (drawn) {
    grid.cells = sensors::classify_greys(draw(simulation.world, grid.resolution_m, random));
  } else {
    grid.cells = scan(simulation.world, grid.resolution_m, random);
    if (random.chance(0.35F)) grid.cells = weathered(grid.cells, random);
  }
  return simulation;
}

cv::Mat1b draw(const World& world, double resolution_m, Random& random) {
  const int unknown = random.chance(0.2F) ? 0 : cvRound(random.between(150, 215));
  cv::Mat1b grey(world.materials.size(), unknown);
  grey.setTo(255, world.places > 0);
  grey.setTo(0, world.where(Material::wall));
  grey.setTo(random.chance(0.5F) ? unknown : 80, world.where(Material::furniture));
  // On white paper the outside reads as free.
  if (unknown != 0 && random.chance(0.15F)) cv::floodFill(grey, {0, 0}, 255);
  cv::resize(grey, grey, world.size_at(resolution_m), 0, 0, cv::INTER_AREA);
  return grey;
}

}  // namespace rsmap::simulator
