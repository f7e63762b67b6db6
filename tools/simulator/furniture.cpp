#include <algorithm>

#include "building.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

class Furnisher {
 public:
  Furnisher(Building& building, const Style& style, Random& random)
      : building_(building), style_(style), random_(random), leg_m_(random.log_between(0.03F, 0.12F)) {}

  void furnish(const Cell& cell) {
    floor_ = cell.floor;
    taken_ = building_.doorways;
    const float perimeter = 2 * (floor_.width + floor_.height);
    const bool is_bare_hall =
        cell.is_open_plan && floor_.area() > 0.055F * perimeter * perimeter && random_.chance(0.5F);
    const float clutter = style_.clutter * (is_bare_hall ? 0 : random_.between(0.5F, 1.3F));
    if (random_.chance(0.15F)) pilasters();
    if (std::min(floor_.width, floor_.height) > 5 && random_.chance(0.3F)) pillars();
    if (cell.use == Use::hallway) {
      if (floor_.area() / perimeter > 0.7F) repeat(clutter * perimeter * 0.04F, [&] { cupboard(); });
      repeat(clutter * floor_.area() * 0.03F, [&] { odd_thing(); });
      return;
    }
    if (floor_.area() > 30 && clutter > 0.15F && random_.chance(cell.is_open_plan ? 0.6F : 0.06F)) cabinet_rows();
    if (floor_.area() > 45 && clutter > 0.15F && random_.chance(0.6F)) {
      desk_clusters();
    } else if (clutter > 0.05F && random_.chance(0.35F)) {
      meeting_table();
    }
    repeat(clutter * perimeter * 0.3F, [&] { cupboard(); });
    repeat(clutter * perimeter * 0.15F,
           [&] { desk(against_wall(random_.between(0.7F, 1.8F), random_.between(0.7F, 1.8F))); });
    repeat(style_.dividers * perimeter * 0.07F, [&] { divider(); });
    repeat(style_.dividers * floor_.area() * 0.03F, [&] { screen(); });
    repeat(clutter * floor_.area() * 0.05F, [&] {
      desk({random_.inside(floor_), cv::Size2f{random_.between(0.6F, 2), random_.between(0.6F, 1.6F)}});
    });
    repeat(clutter * floor_.area() * 0.12F, [&] { chair(random_.inside(grown(floor_, -0.3F))); });
    repeat(clutter * clutter * floor_.area() * 0.5F, [&] { odd_thing(); });
  }

 private:
  template <class Action>
  void repeat(float times_on_average, Action action) {
    for (int left = cvFloor(times_on_average + random_.between(0, 1)); left > 0; --left) action();
  }

  /// Reserves the box if it is on free floor.
  bool claim(cv::Rect2f box) {
    const bool free =
        (box & floor_).area() > 0.98F * box.area() &&
        std::ranges::none_of(taken_, [&](const cv::Rect2f& other) { return (box & other).area() > 0.01F; });
    if (free) taken_.push_back(box);
    return free;
  }

  cv::Rect2f against_wall(float width, float depth) {
    const bool swap = random_.chance(floor_.height / (floor_.width + floor_.height));
    const cv::Rect2f floor = transposed(floor_, swap);
    // The overshoot puts many things in corners.
    const float x =
        floor.x + std::max(0.0F, std::min(floor.width - width, random_.between(-0.8F, floor.width - width + 0.8F)));
    return transposed({x, random_.chance(0.5F) ? floor.y : floor.br().y - depth, width, depth}, swap);
  }

  void solid(cv::Rect2f box, Material material = Material::furniture) {
    if (claim(box)) building_.add(box, material);
  }

  void cupboard() {
    const float width = random_.log_between(0.4F, 2.6F);
    solid(against_wall(width, random_.between(0.3F, 0.7F)));
  }

  /// A shelf or screen that stands out from a wall, and looks like a wall itself.
  void divider() {
    const float thickness = random_.log_between(0.04F, 0.6F);
    solid(
        against_wall(thickness, std::min(random_.between(0.7F, 2.2F), 0.42F * std::min(floor_.width, floor_.height))));
  }

  void screen() {
    const cv::Size2f size{random_.between(0.8F, 2.4F), random_.log_between(0.04F, 0.6F)};
    const cv::Point2f corner = random_.inside(floor_);
    solid({corner, random_.chance(0.5F) ? size : cv::Size2f(size.height, size.width)});
  }

  /// Cabinets that stand across a long room, with a way round each end, and seats between them.
  void cabinet_rows() {
    const bool swap = floor_.height > floor_.width;
    const cv::Rect2f floor = transposed(floor_, swap);
    const float length = std::min(random_.between(0.9F, 2.6F), floor.height / 2);
    const float y = floor.y + (floor.height - length) * random_.between(0.3F, 0.7F);
    const float spacing = random_.between(2.2F, 4.5F);
    for (float x = floor.x + spacing * random_.between(0.5F, 1); x < floor.br().x - 1.5F;) {
      solid(transposed({x, y, random_.between(0.3F, 0.55F), length}, swap));
      x += spacing * random_.between(0.7F, 1.3F);
    }
  }

  void pilasters() {
    const float width = random_.between(0.2F, 0.6F);
    const float depth = random_.between(0.08F, 0.3F);
    repeat((floor_.width + floor_.height) / 4, [&] { solid(against_wall(width, depth), Material::wall); });
  }

  void pillars() {
    const float side = random_.between(0.25F, 0.8F);
    const float spacing = random_.between(3, 6);
    in_grid({spacing, spacing}, [&](cv::Point2f centre) { solid(grown({centre, centre}, side / 2), Material::wall); });
  }

  template <class Action>
  void in_grid(cv::Size2f spacing, Action action) {
    const int columns = std::max(1, cvFloor(floor_.width / spacing.width));
    const int rows = std::max(1, cvFloor(floor_.height / spacing.height));
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        action(floor_.tl() +
               cv::Point2f((column + 0.5F) * floor_.width / columns, (row + 0.5F) * floor_.height / rows));
      }
    }
  }

  void legs(const cv::RotatedRect& frame) {
    std::array<cv::Point2f, 4> corners;
    frame.points(corners.data());
    for (const cv::Point2f& corner : corners) building_.add(grown({corner, corner}, leg_m_ / 2), Material::furniture);
  }

  void chair(cv::Point2f centre) {
    const float angle = random_.between(0, 90);
    if (blocks_door(centre)) return;
    if (random_.chance(0.4F + style_.leggy)) return legs({centre, {0.4F, 0.4F}, angle});
    const float side = random_.between(0.08F, 0.45F);
    building_.add(cv::RotatedRect(centre, {side, side}, angle), Material::furniture);
  }

  void desk(cv::Rect2f box) {
    if (!claim(box)) return;
    const cv::Point2f centre = (box.tl() + box.br()) / 2;
    if (random_.chance(style_.leggy)) return legs({centre, grown(box, -0.06F).size(), 0});
    if (random_.chance(0.3F)) return building_.add(box, Material::furniture);
    // A side panel, a pedestal of drawers, and perhaps a back panel.
    const bool swap = box.height > box.width;
    const cv::Rect2f b = transposed(box, swap);
    building_.add(transposed({b.x, b.y, 0.04F, b.height}, swap), Material::furniture);
    building_.add(transposed({b.br().x - 0.42F, b.y, 0.42F, b.height}, swap), Material::furniture);
    if (random_.chance(0.4F)) building_.add(transposed({b.x, b.y, b.width, 0.04F}, swap), Material::furniture);
  }

  void chairs_around(cv::Rect2f table, float occupancy) {
    for (const bool swap : {false, true}) {
      const cv::Rect2f t = transposed(table, swap);
      for (int seat = 0; seat < cvFloor(t.width / 0.7F); ++seat) {
        for (const float y : {t.y - 0.2F, t.br().y + 0.2F}) {
          if (random_.chance(occupancy)) chair(transposed({t.x + 0.7F * seat + 0.4F, y, 0, 0}, swap).tl());
        }
      }
    }
  }

  void meeting_table() {
    const cv::Rect2f table =
        grown(floor_, -std::max(1.1F, std::min(floor_.width, floor_.height) * random_.between(0.25F, 0.4F)));
    if (std::min(table.width, table.height) < 0.6F) return;
    if (table.area() < 6) desk(table);
    chairs_around(table, 0.9F);
  }

  void desk_clusters() {
    const cv::Size2f size{random_.log_between(0.5F, 3.2F), random_.log_between(0.5F, 3.2F)};
    const bool blocks = random_.chance(1 - style_.leggy);
    in_grid(size + cv::Size2f{random_.between(1.2F, 2.8F), random_.between(1.2F, 2.8F)}, [&](cv::Point2f centre) {
      const cv::Rect2f box(centre - cv::Point2f(size) / 2, size);
      blocks ? solid(box) : desk(box);
      chairs_around(box, 0.5F * style_.clutter);
    });
  }

  /// A bin, bag, box, plant or pair of feet, most often near a wall.
  void odd_thing() {
    const float size = random_.log_between(0.05F, 0.6F);
    const cv::Point2f centre = random_.inside(random_.chance(0.7F) ? against_wall(0.5F, 0.6F) : floor_);
    if (blocks_door(centre) && random_.chance(0.9F)) return;
    Shape blob{{}, Material::furniture};
    for (int corner = 0; corner < 6; ++corner) {
      blob.outline.push_back(centre + sensors::direction(corner * CV_PI / 3) * size * random_.between(0.25F, 0.6F));
    }
    building_.shapes.push_back(blob);
  }

  [[nodiscard]] bool blocks_door(cv::Point2f point) const {
    return std::ranges::any_of(building_.doorways,
                               [&](const cv::Rect2f& door) { return grown(door, 0.1F).contains(point); });
  }

  Building& building_;
  const Style& style_;
  Random& random_;
  float leg_m_;
  cv::Rect2f floor_;
  std::vector<cv::Rect2f> taken_;
};

}  // namespace

void furnish(Building& building, const Style& style, Random& random) {
  Furnisher furnisher(building, style, random);
  for (const Cell& cell : building.cells) {
    if (cell.use != Use::solid) furnisher.furnish(cell);
  }
}

}  // namespace rsmap::simulator
