#include "interior.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

Style tenants_style(Random& random) {
  Style style{};
  style.room_width_m = random.log_between(2.2F, 6);
  style.room_depth_m = random.log_between(2.4F, 6.5F);
  style.hallway_width_m = random.log_between(1.3F, 3.4F);
  style.clutter = sometimes(random, 0.75F, 1.1F);
  style.dividers = style.clutter > 0 ? sometimes(random, 0.4F, 0.7F) : 0;
  style.leggy = random.between(0.15F, 1);
  return style;
}

/// A small part of a layout teaches as much as all of it, and is quicker to scan.
std::vector<Cell> wing_of(std::vector<Cell> cells, Random& random) {
  std::erase_if(cells, [](const Cell& cell) { return cell.use == Use::solid; });
  const cv::Point2f centre = random.inside(cells[random.below(cells.size())].box);
  const cv::Rect2f window = grown({centre, centre}, 11);
  for (Cell& cell : cells) cell.box &= window;
  std::erase_if(cells, [](const Cell& cell) { return std::min(cell.box.width, cell.box.height) < 1.15F; });
  return cells;
}

std::vector<cv::Point2f> disc(cv::Point2f centre, float radius_m) {
  constexpr int corners = 14;
  std::vector<cv::Point2f> outline(corners);
  for (int i = 0; i < corners; ++i) outline[i] = centre + radius_m * sensors::direction(2 * CV_PI * i / corners);
  return outline;
}

/// Bins, and in large spaces a round pillar or two.
void add_round_things(const Cell& cell, float clutter, std::vector<Upright>& solids, Random& random) {
  if (random.chance(clutter)) {
    solids.push_back({disc(random.inside(grown(cell.floor, -0.25F)), random.between(0.1F, 0.25F)), {"furniture"}});
  }
  while (std::min(cell.floor.width, cell.floor.height) > 4 && random.chance(0.2F)) {
    solids.push_back({disc(random.inside(grown(cell.floor, -1)), random.between(0.2F, 0.5F)), {"other"}});
  }
}

/// To and fro along the cell, in as many lanes as its width takes.
void add_visit(const Cell& cell, float step_m, Interior& interior, Random& random) {
  const bool swap = cell.floor.height > cell.floor.width;
  const cv::Rect2f floor = transposed(grown(cell.floor, -0.35F), swap);
  const int lanes = std::max(2, cvRound(floor.height / 1.5F));
  const int steps = std::max(2, cvRound(floor.width / step_m));
  for (int lane = 0; lane < lanes; ++lane) {
    for (int step = 0; step < steps; ++step) {
      const float share = (step + random.between(0, 1)) / steps;
      const cv::Point2f spot{floor.x + floor.width * (lane % 2 == 0 ? share : 1 - share),
                             floor.y + floor.height * (lane + random.between(0.3F, 0.7F)) / lanes};
      const cv::Point2f position = swap ? cv::Point2f(spot.y, spot.x) : spot;
      const float yaw = CV_PI * (lane + (swap ? 0.5F : 0)) + random.noise(cell.use == Use::hallway ? 0.4F : 1.5F);
      const auto is_in_the_way = [&](const Upright& solid) {
        return cv::pointPolygonTest(solid.outline, position, true) > -0.15;
      };
      if (std::ranges::none_of(interior.solids, is_in_the_way)) interior.tour.push_back({position, yaw});
    }
  }
}

/// Bends and turns everything alike. A viewpoint goes through it as a short arrow.
void distort_interior(Interior& interior, Building& building, Random& random) {
  building.shapes.clear();
  for (const Upright& solid : interior.solids) building.shapes.push_back({solid.outline});
  for (const Cell& cell : building.cells) building.add(cell.box, Material::floor);
  for (const auto& [position, yaw] : interior.tour) {
    building.shapes.push_back({{position, position + 0.1F * sensors::direction(yaw)}});
  }
  distort(building, random);
  auto shape = building.shapes.begin();
  for (Upright& solid : interior.solids) solid.outline = shape++->outline;
  while (interior.floors.size() < building.cells.size()) interior.floors.push_back(shape++->outline);
  for (Viewpoint& viewpoint : interior.tour) {
    const std::vector<cv::Point2f>& arrow = shape++->outline;
    viewpoint = {arrow[0], std::atan2(arrow[1].y - arrow[0].y, arrow[1].x - arrow[0].x)};
  }
}

}  // namespace

Interior make_interior(bool whole, Random& random) {
  const Style style = tenants_style(random);
  Building building{wing_of(lay_out(style, random), random)};
  Interior interior;
  build_walls(building, interior.solids, random);
  furnish(building, style, random);
  for (const Shape& shape : building.shapes) {
    interior.solids.push_back({shape.outline, {shape.material == Material::wall ? "wall" : "furniture"}});
  }
  for (const Cell& cell : building.cells) add_round_things(cell, style.clutter, interior.solids, random);

  const float entered = whole ? 1 : random.between(0.15F, 1.4F);
  const float step_m = random.log_between(0.25F, 1.2F);
  for (const Cell& cell : building.cells) {
    if (cell.use == Use::hallway) {
      add_visit(cell, step_m, interior, random);
    } else if (random.chance(entered)) {
      add_visit(cell, step_m * random.between(1, 2), interior, random);
    }
  }
  distort_interior(interior, building, random);
  return interior;
}

}  // namespace rsmap::simulator
