#include <algorithm>
#include <map>
#include <set>

#include "interior.hpp"

namespace rsmap::simulator {
namespace {

constexpr float leaf_m = 0.04F;

/// How one building's walls and doors are made. What has no unit is a chance.
struct Joinery {
  explicit Joinery(Random& random)
      : wall_m(random.log_between(0.09F, 0.4F)),
        door_m(random.between(0.7F, 1.05F)),
        door_spread(random.chance(0.4F) ? 0.015F : random.between(0.04F, 0.16F)),
        recess_m(random.log_between(0.03F, 0.2F)),
        recess_spread(random.chance(0.5F) ? 0.08F : 0.45F),
        architrave_m(sometimes(random, 0.3F, 0.025F)),
        shut(random.between(0.15F, 0.95F)),
        used(sometimes(random, 0.5F, 0.3F)),
        leaf(sometimes(random, 0.75F, 1.4F)),
        double_door(0.03F + sometimes(random, 0.3F, 0.3F)),
        alcove(sometimes(random, 0.4F, 0.6F)),
        niche(sometimes(random, 0.6F, 0.25F)),
        board(sometimes(random, 0.6F, 0.4F)),
        window(sometimes(random, 0.6F, 1.3F)),
        glazing(sometimes(random, 0.3F, 0.4F)),
        thick_door(sometimes(random, 0.4F, 1.5F)),
        shaft(sometimes(random, 0.6F, 0.4F)) {}

  float wall_m, door_m, door_spread, recess_m, recess_spread, architrave_m;
  float shut, used, leaf, double_door, alcove, niche, board, window, glazing, thick_door, shaft;
};

/// A stretch of wall with one cell, or none, on each side. Its box is transposed if `swap`, so that it runs along x.
struct Border {
  cv::Rect2f box;
  bool swap;
  /// Above and below.
  std::array<const Cell*, 2> cells;
  int wall;

  [[nodiscard]] int count(Use use) const {
    return static_cast<int>(std::ranges::count_if(cells, [&](const Cell* cell) { return cell && cell->use == use; }));
  }
  [[nodiscard]] bool is_outer() const { return !cells[0] || !cells[1]; }
};

class Mason {
 public:
  Mason(Building& building, std::vector<Upright>& solids, Random& random)
      : building_(building), solids_(solids), random_(random), joinery_(random) {}

  void build() {
    for (Cell& cell : building_.cells) {
      const cv::Rect2f box = cell.box;
      cell.floor = {box.tl() + cv::Point2f{half_wall(box.x, true), half_wall(box.y, false)},
                    box.br() - cv::Point2f{half_wall(box.br().x, true), half_wall(box.br().y, false)}};
    }
    for (const auto& [line, half_m] : halves_) build_line(line.second / 100.0F, line.first, half_m);
    for (const Cell& cell : building_.cells) add_shafts(cell);
  }

 private:
  static int centimetres(float metres) { return cvRound(metres * 100); }

  float half_wall(float y, bool swap) {
    const float half_m = joinery_.wall_m / 2 * (random_.chance(0.2F) ? random_.between(1, 2) : 1);
    return halves_.try_emplace({swap, centimetres(y)}, half_m).first->second;
  }

  /// Ducts and columns fill some corners, unless a door is there.
  void add_shafts(const Cell& cell) {
    for (int corner = 0; corner < 4 && cell.use == Use::room; ++corner) {
      const cv::Rect2f floor = cell.floor;
      const cv::Size2f size{std::min(floor.width / 3, random_.log_between(0.15F, 2)),
                            std::min(floor.height / 3, random_.log_between(0.15F, 1.2F))};
      const cv::Rect2f box(corner % 2 == 0 ? floor.x : floor.br().x - size.width,
                           corner < 2 ? floor.y : floor.br().y - size.height, size.width, size.height);
      const auto overlaps = [&](const cv::Rect2f& doorway) { return (box & doorway).area() > 0; };
      if (random_.chance(joinery_.shaft) && std::ranges::none_of(building_.doorways, overlaps)) add(box, {"wall"});
    }
  }

  void build_line(float y, bool swap, float half_m) {
    std::array<std::vector<const Cell*>, 2> beside;
    std::set<int> breaks;
    for (const Cell& cell : building_.cells) {
      const cv::Rect2f box = transposed(cell.box, swap);
      const bool is_above = centimetres(box.br().y) == centimetres(y);
      if (!is_above && centimetres(box.y) != centimetres(y)) continue;
      beside[is_above ? 0 : 1].push_back(&cell);
      breaks.insert({centimetres(box.x), centimetres(box.br().x)});
    }
    ++walls_;
    for (auto to = std::next(breaks.begin()); to != breaks.end(); ++to) {
      const float from = *std::prev(to) / 100.0F;
      Border border{{from, y - half_m, *to / 100.0F - from, 2 * half_m}, swap, {}, walls_};
      for (const int side : {0, 1}) {
        for (const Cell* cell : beside[side]) {
          const cv::Rect2f box = transposed(cell->box, swap);
          if (box.x < from + 0.01F && box.br().x > from + 0.01F) border.cells[side] = cell;
        }
      }
      const bool is_open = border.count(Use::hallway) == 2 ? border.box.width > 4 || random_.chance(0.75F)
                                                           : border.count(Use::room) == 2 && random_.chance(0.03F);
      if (is_open || (!border.cells[0] && !border.cells[1])) {
        ++walls_;
      } else {
        build_border(border);
      }
    }
  }

  /// The part from `from` to `to`, and between two depths from the face on `side`.
  static cv::Rect2f part(const Border& border, float from, float to, int side, float front, float back) {
    const float y = side == 0 ? border.box.y + front : border.box.br().y - back;
    return transposed({from, y, to - from, back - front}, border.swap);
  }

  Upright& add(cv::Rect2f box, Origin origin) {
    return solids_.emplace_back(Upright{box_shape(box, Material::wall).outline, origin});
  }

  void add_wall(const Border& border, float from, float to, int side = 0, float front = 0) {
    if (to > from) add(part(border, from, to, side, front, border.box.height), {"wall", border.wall});
  }

  void build_border(Border border) {
    if (border.is_outer()) {
      const float extra_m = random_.between(0.1F, 0.9F);
      border.box.height += extra_m;
      if (!border.cells[0]) border.box.y -= extra_m;
    }
    float first = border.box.x;
    float last = border.box.br().x;
    for (const Cell* cell : border.cells) {
      if (!cell) continue;
      first = std::max(first, transposed(cell->floor, border.swap).x);
      last = std::min(last, transposed(cell->floor, border.swap).br().x);
    }
    const bool by_hallway = border.count(Use::hallway) > 0;
    const bool has_windows = border.is_outer() && !by_hallway && random_.chance(joinery_.window);
    const int bays = std::max(1, cvRound((last - first) / (random_.between(2, 5) * (has_windows ? 0.6F : 1))));
    const float bay_m = (last - first) / bays;
    const float window_m = bay_m * random_.between(0.45F, 0.9F);
    built_to_ = border.box.x - joinery_.wall_m / 2;
    for (int bay = 0; bay < bays && bay_m > 0.9F; ++bay) {
      const float start = first + bay * bay_m;
      const float door_chance = by_hallway ? (border.is_outer() ? 0.55F : bay == 0 ? 0.9F : 0.4F) : 0.08F;
      if (has_windows) {
        add_window(border, start + (bay_m - window_m) / 2, window_m);
      } else if (random_.chance(door_chance)) {
        add_door(border, start, bay_m);
      } else if (by_hallway && random_.chance(joinery_.glazing)) {
        add_window(border, start + 0.1F, bay_m - 0.2F);
      } else {
        add_fitting(border, start, bay_m);
      }
    }
    leave_out(border, border.box.br().x + joinery_.wall_m / 2, 0);
  }

  /// Builds plain wall up to `from`, and skips the next `width_m`.
  void leave_out(const Border& border, float from, float width_m) {
    add_wall(border, built_to_, from);
    built_to_ = from + width_m;
  }

  int some_side(const Border& border) { return !border.cells[0] || (border.cells[1] && random_.chance(0.5F)); }

  void add_window(const Border& border, float from, float width_m) {
    leave_out(border, from, width_m);
    const float depth_m = std::min(0.5F, border.box.height) * random_.between(0, 0.8F);
    const int side = some_side(border);
    if (border.is_outer() && random_.chance(0.7F)) return add_wall(border, from, from + width_m, side, depth_m);
    add(part(border, from, from + width_m, side, depth_m, depth_m + 0.02F), {"wall", border.wall}).echo =
        random_.log_between(0.05F, 0.8F);
  }

  /// What might be taken for a door: a niche, a thicker stretch of wall, or a radiator or notice board.
  void add_fitting(const Border& border, float start, float bay_m) {
    const int side = some_side(border);
    const float width_m = std::min(bay_m - 0.1F, random_.log_between(0.25F, 4));
    const float from = start + random_.between(0, bay_m - width_m);
    if (random_.chance(joinery_.niche)) {
      leave_out(border, from, width_m);
      add_wall(border, from, from + width_m, side,
               std::min(random_.log_between(0.03F, 0.7F), border.box.height - 0.03F));
    } else if (random_.chance(0.08F)) {
      add_wall(border, from, from + width_m, side, -random_.log_between(0.02F, 0.3F));
    } else if (random_.chance(joinery_.board)) {
      add(part(border, from, from + std::min(width_m, 2.0F), side, -random_.between(0.06F, 0.2F), 0), {"furniture"});
    }
  }

  void add_door(const Border& border, float start, float bay_m) {
    const bool is_double = random_.chance(border.count(Use::hallway) == 2 ? 0.7F : joinery_.double_door);
    const float usual_m = joinery_.door_m * std::exp(random_.noise(joinery_.door_spread));
    const float width_m = std::min(bay_m - 0.05F, usual_m * (is_double ? random_.between(1.4F, 2) : 1));
    const float slack_m = bay_m - width_m;
    float offset_m = random_.between(0, random_.chance(0.5F) ? std::min(slack_m, 0.5F) : slack_m);
    if (random_.chance(0.5F)) offset_m = slack_m - offset_m;
    const float from = start + offset_m;
    const float to = from + width_m;
    const int side = !border.cells[0] || (border.cells[1] && border.cells[1]->use == Use::hallway);
    building_.doorways.push_back(part(border, from, to, 0, -0.9F, border.box.height + 0.9F));

    // In a thick wall, the frame may stand at the back of a wider alcove.
    const bool in_alcove = border.box.height > 0.45F && random_.chance(joinery_.alcove);
    const float alcove_m = in_alcove ? random_.between(0.2F, border.box.height - 0.15F) : 0;
    const float margin_m = in_alcove ? std::min({offset_m, slack_m - offset_m, random_.between(0, 0.5F)}) : 0;
    leave_out(border, from - margin_m, width_m + 2 * margin_m);
    for (const float jamb : {from - margin_m, to}) add_wall(border, jamb, jamb + margin_m, side, alcove_m);
    if (joinery_.architrave_m > 0) {
      for (const float x : {from - 0.07F, to}) add_wall(border, x, x + 0.07F, side, alcove_m - joinery_.architrave_m);
    }

    const bool is_used = random_.chance(joinery_.used);
    const float shut_share = is_used ? random_.between(0.1F, 0.9F)
                                     : static_cast<float>(random_.chance(border.is_outer() ? 0.95F : joinery_.shut));
    if (shut_share > 0) {
      const auto recess = [&] { return joinery_.recess_m * std::exp(random_.noise(joinery_.recess_spread)); };
      const float front_m = std::min(alcove_m + recess(), border.box.height - leaf_m - 0.02F);
      // A thick wall may have a door in each face.
      const float back_m = random_.chance(joinery_.thick_door) ? border.box.height - recess() : 0;
      Upright& door =
          add(part(border, from, to, side, front_m, std::max(back_m, front_m + leaf_m)), {"door", border.wall});
      door.present_to = shut_share;
      if (random_.chance(joinery_.glazing)) door.echo = random_.between(0.2F, 0.9F);
    }
    if (shut_share < 1 && random_.chance(joinery_.leaf)) {
      const bool left = offset_m < slack_m / 2;
      const float leaf_width_m = width_m / (is_double ? 2 : 1);
      if (left || is_double) add_leaf(border, from, leaf_width_m, 1 - side, shut_share);
      if (!left || is_double) add_leaf(border, to, -leaf_width_m, 1 - side, shut_share);
    }
  }

  /// When shut, it would reach `reach_m` along x from its hinge.
  void add_leaf(const Border& border, float hinge_x, float reach_m, int side, float shut_share) {
    const float angle = random_.between(1.1F, 1.9F);
    const cv::Point2f hinge(hinge_x, side == 0 ? border.box.y : border.box.br().y);
    const cv::Point2f leaf(reach_m * std::cos(angle), std::abs(reach_m) * std::sin(angle) * (side == 0 ? -1 : 1));
    const cv::Point2f thickness(std::copysign(leaf_m, reach_m), 0);
    Upright solid{{hinge, hinge + leaf, hinge + leaf + thickness, hinge + thickness}, {"door"}, 1, shut_share};
    for (cv::Point2f& corner : solid.outline) {
      if (border.swap) std::swap(corner.x, corner.y);
    }
    solids_.push_back(solid);
  }

  Building& building_;
  std::vector<Upright>& solids_;
  Random& random_;
  Joinery joinery_;
  /// Half the thickness of the wall on each line, by `swap` and centimetres.
  std::map<std::pair<bool, int>, float> halves_;
  int walls_ = 0;
  float built_to_ = 0;
};

}  // namespace

void build_walls(Building& building, std::vector<Upright>& solids, Random& random) {
  Mason(building, solids, random).build();
}

}  // namespace rsmap::simulator
