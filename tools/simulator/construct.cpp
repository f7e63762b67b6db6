#include <algorithm>

#include "building.hpp"
#include "voronoi/disjoint_sets.hpp"

namespace rsmap::simulator {
namespace {

/// The wall between two cells' floors. Its box is transposed if `swap`, so that it always runs along x.
struct Wall {
  int above;
  int below;
  cv::Rect2f box;
  bool swap;
  bool open = false;
};

class Builder {
 public:
  Builder(std::vector<Cell> cells, const Style& style, Random& random)
      : building_{std::move(cells)}, style_(style), random_(random), reached_(building_.cells.size()) {}

  Building build() {
    lock_rooms();
    inset_floors();
    find_walls();
    join_cells();
    for (const Cell& cell : building_.cells) {
      if (cell.use != Use::solid) building_.add(grown(cell.box, style_.wall_m / 2), Material::wall);
    }
    for (const Cell& cell : building_.cells) {
      if (cell.use == Use::solid) continue;
      if (random_.chance(style_.window)) add_windows(cell);
      building_.add(cell.floor, Material::floor, cell.place);
    }
    for (const Wall& wall : walls_) {
      if (wall.open) {
        building_.add(transposed(wall.box, wall.swap), Material::floor, building_.cells[wall.above].place);
      } else if (random_.chance(style_.glass_wall * (hallways(wall) > 0 ? 1 : 0.3F))) {
        glaze(wall.box, wall.swap);
      } else if (hallways(wall) == 0 && random_.chance(style_.worn_wall)) {
        wear(wall);
      } else if (random_.chance(style_.faint_patch)) {
        add_faint_patch(wall);
      }
    }
    if (random_.chance(0.25F)) add_columns();
    add_doors();
    for (const Cell& cell : building_.cells) {
      if (cell.use == Use::hallway && random_.chance(0.5F)) add_shut_doors(cell);
      if (cell.use == Use::room && random_.chance(0.3F)) add_corner_door(cell);
    }
    return std::move(building_);
  }

 private:
  [[nodiscard]] int hallways(const Wall& wall) const {
    return (building_.cells[wall.above].use == Use::hallway) + (building_.cells[wall.below].use == Use::hallway);
  }

  /// In some wings every door is shut, which leaves a hallway that leads to nothing.
  void lock_rooms() {
    const bool has_hallway = std::ranges::count(building_.cells, Use::hallway, &Cell::use) > 0;
    const float shut_from_m = has_hallway && random_.chance(0.2F) ? random_.between(8, 25) : INFINITY;
    for (Cell& cell : building_.cells) {
      if (cell.use == Use::room && random_.chance(cell.box.x > shut_from_m ? 0.95F : style_.locked))
        cell.use = Use::solid;
    }
  }

  void inset_floors() {
    // Built-in cupboards and ducts make some walls much thicker.
    const float thick = random_.chance(0.3F) ? 0.3F : 0.03F;
    for (Cell& cell : building_.cells) {
      cell.floor = grown(cell.box, -style_.wall_m / 2);
      if (cell.use != Use::room || std::min(cell.box.width, cell.box.height) < 3) continue;
      const auto extra = [&] { return random_.chance(thick) ? random_.between(0.1F, 0.5F) : 0; };
      const cv::Point2f before{extra(), extra()};
      const cv::Point2f after{extra(), extra()};
      cell.floor = {cell.floor.tl() + before, cell.floor.br() - after};
    }
  }

  void find_walls() {
    const std::vector<Cell>& cells = building_.cells;
    for (const bool swap : {false, true}) {
      for (size_t i = 0; i < cells.size(); ++i) {
        for (size_t j = 0; j < cells.size(); ++j) {
          if (cells[i].use == Use::solid || cells[j].use == Use::solid) continue;
          if (std::abs(transposed(cells[i].box, swap).br().y - transposed(cells[j].box, swap).y) > 0.01F) continue;
          const cv::Rect2f a = transposed(cells[i].floor, swap);
          const cv::Rect2f b = transposed(cells[j].floor, swap);
          const float left = std::max(a.x, b.x);
          const cv::Rect2f box(left, a.br().y, std::min(a.br().x, b.br().x) - left, b.y - a.br().y);
          if (box.width > 0.8F) walls_.push_back({static_cast<int>(i), static_cast<int>(j), box, swap});
        }
      }
    }
    for (size_t i = walls_.size(); i > 1; --i) std::swap(walls_[i - 1], walls_[random_.below(i)]);
  }

  /// Whether a hallway ends at this wall, in something much wider. People see two places there, door or no door.
  [[nodiscard]] bool is_mouth(const Wall& wall) const {
    const auto enters = [&](const Cell& hallway, const Cell& hall) {
      const cv::Rect2f box = transposed(hallway.floor, wall.swap);
      return hallway.use == Use::hallway && box.height > box.width &&
             std::min(hall.floor.width, hall.floor.height) > std::max(4.0F, 2 * box.width);
    };
    const Cell& above = building_.cells[wall.above];
    const Cell& below = building_.cells[wall.below];
    return enters(above, below) || enters(below, above);
  }

  /// Leaves some walls out, which makes networks of hallways, and rooms that are not rectangles.
  void join_cells() {
    for (Wall& wall : walls_) {
      const int hallway_count = hallways(wall);
      wall.open = !is_mouth(wall) && random_.chance(hallway_count == 2                            ? 0.82F
                                                    : hallway_count == 0 && wall.box.width > 2.8F ? 0.04F
                                                                                                  : 0);
      if (wall.open) link(wall);
    }
    for (size_t i = 0; i < building_.cells.size(); ++i)
      building_.cells[i].place = reached_.find(static_cast<int>(i)) + 1;
    for (Wall& wall : walls_) {
      wall.open = wall.open || (hallways(wall) == 2 && reached_.find(wall.above) == reached_.find(wall.below));
    }
  }

  void link(const Wall& wall) { reached_.absorb(reached_.find(wall.above), reached_.find(wall.below)); }

  void add_doors() {
    for (const int hallway_count : {2, 1, 0}) {
      for (const Wall& wall : walls_) {
        if (hallways(wall) != hallway_count || building_.cells[wall.above].place == building_.cells[wall.below].place)
          continue;
        const bool needed = reached_.find(wall.above) != reached_.find(wall.below);
        if (!needed && !random_.chance(hallway_count == 2 || is_mouth(wall) ? 1
                                       : hallway_count == 1                 ? 0.2F
                                                                            : style_.side_door))
          continue;
        link(wall);
        // A plan may show a room whose door is shut.
        if (hallway_count < 2 && random_.chance(style_.sealed)) continue;
        // A long room has a door in each stretch of its wall.
        const int doors = random_.chance(0.45F) ? std::max(1, cvFloor(wall.box.width / random_.between(3.5F, 7))) : 1;
        const float stretch = wall.box.width / doors;
        for (int i = 0; i < doors; ++i) add_door(wall, wall.box.x + i * stretch, stretch);
      }
    }
  }

  void open_up(const Wall& wall, cv::Rect2f gap) {
    const float half = gap.height / 2;
    building_.add(transposed({gap.x, gap.y, gap.width, half}, wall.swap), Material::doorway,
                  building_.cells[wall.above].place);
    building_.add(transposed({gap.x, gap.y + half, gap.width, half}, wall.swap), Material::doorway,
                  building_.cells[wall.below].place);
    building_.doorways.push_back(transposed({gap.x, gap.y - 0.9F, gap.width, gap.height + 1.8F}, wall.swap));
  }

  void add_door(const Wall& wall, float start, float stretch) {
    // Cubicles, kitchens and lounges have little or no wall in front.
    const bool open_front = hallways(wall) == 1 && stretch < 7 && random_.chance(style_.open_front);
    const bool open_plan = building_.cells[wall.above].is_open_plan || building_.cells[wall.below].is_open_plan;
    const bool wide = open_front || (open_plan && hallways(wall) == 1 && random_.chance(0.6F)) ||
                      random_.chance(style_.wide_door * (hallways(wall) == 0 ? 0.4F : 1));
    float width = wide ? random_.log_between(1.3F, 3.4F) : style_.door_width_m * random_.log_between(0.9F, 1.12F);
    width = std::min(width, std::max(0.7F, stretch * (hallways(wall) == 2 ? 0.7F : 0.8F)));
    if (open_front) width = stretch * std::min(1.0F, random_.between(0.55F, 1.1F));
    const bool is_hall = open_plan || hallways(wall) == 2;
    const bool is_open_mouth = is_mouth(wall) && random_.chance(is_hall ? 0.7F : 0.15F);
    if (is_open_mouth) width = stretch;
    const float slack = stretch - width;
    float offset = random_.between(0, slack);
    if (random_.chance(0.55F)) {
      offset = std::min(slack, random_.chance(0.45F) ? 0 : random_.between(0.05F, 0.6F));
      if (random_.chance(0.5F)) offset = slack - offset;
    }
    const cv::Rect2f gap(start + offset, wall.box.y, width, wall.box.height);
    open_up(wall, gap);
    if (!wide && !is_open_mouth && random_.chance(style_.door_leaf)) add_leaf(wall, gap, offset < slack / 2);
  }

  [[nodiscard]] int place_at(cv::Point2f point) const {
    const auto found =
        std::ranges::find_if(building_.cells, [&](const Cell& cell) { return cell.box.contains(point); });
    return found == building_.cells.end() || found->use == Use::solid ? 0 : found->place;
  }

  /// A door across a corner of the room that juts into another place.
  void add_corner_door(const Cell& room) {
    const float side = random_.log_between(0.9F, 2.4F) / std::sqrt(2.0F);
    if (std::min(room.floor.width, room.floor.height) < 2 * side) return;
    for (const cv::Point2f in : {cv::Point2f(1, 1), {-1, 1}, {1, -1}, {-1, -1}}) {
      const auto corner_of = [&](cv::Rect2f box) {
        return cv::Point2f(in.x > 0 ? box.x : box.br().x, in.y > 0 ? box.y : box.br().y);
      };
      const cv::Point2f corner = corner_of(room.box);
      const auto at = [&](float x, float y) { return corner + cv::Point2f(x * in.x, y * in.y); };
      const int other = place_at(at(-0.5F, -0.5F));
      if (other == 0 || other == room.place || place_at(at(-0.5F, side)) != other || place_at(at(side, -0.5F)) != other)
        continue;
      const float outer = -style_.wall_m / 2 - 0.03F;
      const float inner =
          std::max(std::abs(corner_of(room.floor).x - corner.x), std::abs(corner_of(room.floor).y - corner.y));
      const float far = side + inner;
      building_.shapes.push_back(
          {{at(outer, outer), at(far, outer), at(far, inner), at(inner, far), at(outer, far)}, Material::floor, other});
      building_.shapes.push_back(
          {{at(far, inner), at(inner, far), at(inner, far - 0.1F), at(far - 0.1F, inner)}, Material::doorway, other});
      building_.doorways.push_back(grown({at(0, 0), at(far, far)}, 0.5F));
      return;
    }
  }

  void add_leaf(const Wall& wall, cv::Rect2f gap, bool hinged_left) {
    const bool opens_up = building_.cells[wall.above].use == Use::room;
    const float angle = random_.between(1.0F, 2.0F);
    const cv::Point2f hinge(hinged_left ? gap.x : gap.br().x, opens_up ? gap.y : gap.br().y);
    const cv::Point2f leaf =
        0.9F * gap.width * cv::Point2f(std::cos(angle) * (hinged_left ? 1 : -1), std::sin(angle) * (opens_up ? -1 : 1));
    const cv::Point2f thickness(0.04F, 0);
    Shape shape{{hinge, hinge + leaf, hinge + leaf + thickness, hinge + thickness}, Material::furniture};
    for (cv::Point2f& corner : shape.outline) {
      if (wall.swap) std::swap(corner.x, corner.y);
    }
    building_.shapes.push_back(shape);
  }

  /// A shut door leaves a recess, which is part of the hallway. It is cut only where nothing lies behind.
  void add_shut_doors(const Cell& hallway) {
    const bool swap = hallway.floor.height > hallway.floor.width;
    const cv::Rect2f floor = transposed(hallway.floor, swap);
    const float depth = random_.log_between(0.1F, 0.6F);
    for (int i = 0; i < floor.width / 2; ++i) {
      const float x = floor.x + random_.between(0, 1) * (floor.width - style_.door_width_m);
      const float y = random_.chance(0.5F) ? floor.y - depth : floor.br().y;
      const cv::Rect2f recess = transposed({x, y, style_.door_width_m, depth}, swap);
      const bool in_the_way = std::ranges::any_of(building_.cells, [&](const Cell& cell) {
        return &cell != &hallway && cell.use != Use::solid && (cell.box & grown(recess, 0.3F)).area() > 0;
      });
      if (in_the_way) continue;
      building_.shapes.insert(building_.shapes.begin(), box_shape(grown(recess, 0.06F), Material::wall));
      building_.add(recess, Material::floor, hallway.place);
    }
  }

  /// A frame building has columns where its walls meet, which narrow the hallways at intervals.
  void add_columns() {
    const float half = style_.wall_m / 2 + random_.between(0.05F, 0.25F);
    for (const Cell& cell : building_.cells) {
      if (cell.use != Use::room) continue;
      for (const cv::Point2f corner : {cell.box.tl(), cell.box.br()})
        building_.add(grown({corner, corner}, half), Material::wall);
    }
  }

  /// Dark or shiny stretches of wall return as few beams as glass does.
  void add_faint_patch(const Wall& wall) {
    const float width = std::min(wall.box.width, random_.log_between(0.3F, 1.5F));
    const float x = wall.box.x + random_.between(0, wall.box.width - width);
    building_.add(transposed({x, wall.box.y, width, wall.box.height}, wall.swap), Material::glass);
  }

  /// A thin wall that is seen from both sides, with slightly wrong poses, is mapped as a row of crumbs.
  void wear(const Wall& wall) {
    if (wall.box.height > 0.22F) return;
    const float length = wall.box.width * random_.between(0.2F, 0.8F);
    const float start = wall.box.x + random_.between(0, wall.box.width - length);
    for (float x = start, hole = 0; x < start + length - 0.3F; x += hole + random_.log_between(0.05F, 0.5F)) {
      hole = random_.log_between(0.08F, 0.45F);
      building_.add(transposed({x, wall.box.y, hole, wall.box.height}, wall.swap), Material::glass);
    }
  }

  /// Panes between posts.
  void glaze(cv::Rect2f wall, bool swap) {
    const float pane = random_.between(0.6F, 1.8F);
    const float post = random_.log_between(0.06F, 1.0F);
    for (float x = wall.x + post; x + pane < wall.br().x;) {
      building_.add(transposed({x, wall.y, pane, wall.height}, swap), Material::glass);
      x += pane + post;
    }
  }

  void add_windows(const Cell& cell) {
    for (const bool swap : {false, true}) {
      const cv::Rect2f floor = transposed(cell.floor, swap);
      const cv::Rect2f outer = grown(transposed(cell.box, swap), style_.wall_m / 2 + 0.03F);
      for (const cv::Rect2f wall : {cv::Rect2f(floor.x, outer.y, floor.width, floor.y - outer.y),
                                    cv::Rect2f(floor.x, floor.br().y, floor.width, outer.br().y - floor.br().y)}) {
        const bool outward = std::ranges::none_of(building_.cells, [&](const Cell& other) {
          return &other != &cell && (other.box & transposed(wall, swap)).area() > 0;
        });
        if (outward) glaze(wall, swap);
      }
    }
  }

  Building building_;
  const Style& style_;
  Random& random_;
  sensors::DisjointSets reached_;
  std::vector<Wall> walls_;
};

}  // namespace

Building construct(std::vector<Cell> cells, const Style& style, Random& random) {
  return Builder(std::move(cells), style, random).build();
}

}  // namespace rsmap::simulator
