#include "building.hpp"

namespace rsmap::simulator {
namespace {

/// Which sides of a block have a hallway along them.
struct Access {
  bool left = false, right = false, top = false, bottom = false;

  [[nodiscard]] Access transposed(bool swap) const { return swap ? Access{top, bottom, left, right} : *this; }
};

class Planner {
 public:
  Planner(const Style& style, Random& random) : style_(style), random_(random) {}

  std::vector<Cell> plan() {
    const float kind = random_.between(0, 1);
    const float depth = style_.room_depth_m;
    const float length = random_.between(20, 48);
    if (kind < 0.08F) {
      apartment({0, 0, random_.between(9, 20), random_.between(7, 14)});
    } else if (kind < 0.23F) {
      atrium();
    } else if (kind < 0.42F) {
      ring({0, 0, 2 * depth + random_.between(12, 26), 2 * depth + random_.between(9, 20)});
    } else if (kind < 0.72F) {
      spine(length, random_.chance(0.2F) ? random_.between(3.5F, 10) : style_.hallway_width_m);
    } else {
      divide_by_hallway({0, 0, length, random_.between(16, 32)}, {}, false);
    }
    return cells_;
  }

 private:
  void add(cv::Rect2f box, Use use, bool swap = false) { cells_.push_back({transposed(box, swap), use}); }

  void apartment(cv::Rect2f box) {
    const bool swap = box.height > box.width;
    const cv::Rect2f b = transposed(box, swap);
    if (b.width < 4.5F || box.area() < random_.between(12, 50)) return add(box, Use::room);
    const float first = b.width * random_.between(0.35F, 0.65F);
    apartment(transposed({b.x, b.y, first, b.height}, swap));
    apartment(transposed({b.x + first, b.y, b.width - first, b.height}, swap));
  }

  /// One hallway with rooms on both sides, and perhaps a room across each end.
  void spine(float length, float width) {
    const float above = style_.room_depth_m * random_.between(0.8F, 1.2F);
    const float below = style_.room_depth_m * random_.between(0.8F, 1.3F);
    row({0, 0, length, above}, false, true);
    hallway({0, above, length, width}, false);
    row({0, above + width, length, below}, false, false);
    for (const bool far_end : {false, true}) {
      const float depth = random_.between(3, 9);
      const cv::Rect2f end(far_end ? length : -depth, 0, depth, above + width + below);
      if (random_.chance(0.25F))
        add(end, Use::room);
      else if (random_.chance(0.25F))
        row(transposed(end, true), true, !far_end);
    }
  }

  /// A large, compact room that one passes through: hallways and other rooms open onto it.
  void atrium() {
    const float width = random_.log_between(5, 20);
    const cv::Rect2f hall(0, 0, width, width * random_.log_between(0.6F, 1));
    add(hall, Use::room);
    cells_.back().is_open_plan = true;
    for (const bool swap : {false, true}) {
      const cv::Rect2f h = transposed(hall, swap);
      for (const bool before : {false, true}) {
        const float depth = style_.room_depth_m;
        if (random_.chance(0.5F)) {
          if (random_.chance(0.85F)) row({h.x, before ? -depth : h.br().y, h.width, depth}, swap, before);
          continue;
        }
        // A wing runs along y, so its cells are laid out with the axes swapped.
        const float length = random_.between(4, 18);
        const float across = std::min(style_.hallway_width_m * random_.log_between(0.9F, 1.5F), h.width / 2);
        const float left = (h.width - across) * random_.between(0.1F, 0.9F);
        const float start = before ? -length : h.br().y;
        hallway({start, left, length, across}, !swap);
        const float right = h.width - left - across;
        if (left > 2.4F && random_.chance(0.6F))
          row({start, left - std::min(left, depth), length, std::min(left, depth)}, !swap, true);
        if (right > 2.4F && random_.chance(0.6F))
          row({start, left + across, length, std::min(right, depth)}, !swap, false);
        if (random_.chance(0.6F)) {
          const float end = random_.between(3, 10);
          add({h.x, before ? start - end : start + length, h.width, end}, Use::room, swap);
          cells_.back().is_open_plan = random_.chance(0.3F);
        }
      }
    }
  }

  /// Rooms round the outside, a hallway within them, and a core or courtyard.
  void ring(cv::Rect2f box) {
    const float depth = style_.room_depth_m;
    const float width = style_.hallway_width_m;
    const cv::Rect2f outer = grown(box, -depth);
    const cv::Rect2f core = grown(outer, -width);
    row({box.x, box.y, box.width, depth}, false, true);
    row({box.x, outer.br().y, box.width, depth}, false, false);
    row({outer.y, box.x, outer.height, depth}, true, true);
    row({outer.y, outer.br().x, outer.height, depth}, true, false);
    hallway({outer.x, outer.y, outer.width, width}, false);
    hallway({outer.x, core.br().y, outer.width, width}, false);
    hallway({core.y, outer.x, core.height, width}, true);
    hallway({core.y, core.br().x, core.height, width}, true);
    if (random_.chance(0.25F)) return add(core, Use::solid);
    block(core, {true, true, true, true});
  }

  /// A hallway along x. Long ones come in two pieces, which may get a fire door between them.
  void hallway(cv::Rect2f box, bool swap) {
    const float first = box.width * random_.between(0.3F, 0.7F);
    if (box.width < std::max(16.0F, 7 * box.height) || random_.chance(0.4F)) return add(box, Use::hallway, swap);
    add({box.x, box.y, first, box.height}, Use::hallway, swap);
    add({box.x + first, box.y, box.width - first, box.height}, Use::hallway, swap);
  }

  /// Rooms side by side along x, with the hallway below or above them.
  void row(cv::Rect2f box, bool swap, bool hallway_below) {
    const float open_plan = style_.clutter > 0.3F && box.height > 3.8F && random_.chance(0.15F) ? 0.3F : 0;
    const bool ragged = random_.chance(0.3F);
    const float spread = random_.between(1.02F, 1.6F);
    const float usual = style_.room_width_m * random_.log_between(0.8F, 1.25F);
    for (float x = box.x, width = 0; box.br().x - x > 0.01F; x += width) {
      width = std::max(1.8F, usual * random_.log_between(1 / spread, spread));
      const bool is_open_plan = random_.chance(open_plan);
      if (is_open_plan)
        width = random_.between(8, 24);
      else if (random_.chance(0.11F))
        width *= random_.log_between(1.5F, 4);
      if (box.br().x - x - width < 2) width = box.br().x - x;
      const bool stub = random_.chance(0.035F) && box.br().x - x > 6;
      if (stub) width = random_.between(1.4F, 2.4F);
      const bool back_room = box.height > 5.5F && !stub && random_.chance(0.12F);
      const float depth =
          back_room || (ragged && random_.chance(0.5F))
              ? std::min(box.height, std::max(2.2F, box.height * random_.between(0.4F, back_room ? 0.6F : 1)))
              : box.height;
      add({x, hallway_below ? box.br().y - depth : box.y, width, depth}, stub ? Use::hallway : Use::room, swap);
      cells_.back().is_open_plan = is_open_plan && !stub;
      if (back_room) add({x, hallway_below ? box.y : box.y + depth, width, box.height - depth}, Use::room, swap);
    }
  }

  void block(cv::Rect2f box, Access access) {
    for (const bool swap : {box.height > box.width, box.height <= box.width}) {
      const cv::Rect2f b = transposed(box, swap);
      const Access a = access.transposed(swap);
      if (a.top && a.bottom && b.height > std::max(5.0F, 1.3F * style_.room_depth_m) &&
          b.height < 2.8F * style_.room_depth_m) {
        row({b.x, b.y, b.width, b.height / 2}, swap, false);
        return row({b.x, b.y + b.height / 2, b.width, b.height / 2}, swap, true);
      }
      if ((a.top || a.bottom) && b.height < 1.6F * style_.room_depth_m) return row(b, swap, a.bottom);
    }
    if (box.area() < 260 && random_.chance(0.3F)) return add(box, Use::room);
    if (box.area() < 400 && random_.chance(0.15F)) return add(box, Use::solid);
    const bool along_x = access.left || access.right;
    const bool along_y = access.top || access.bottom;
    divide_by_hallway(box, access, along_x && along_y ? box.height > box.width : along_y);
  }

  /// Runs a hallway through the block along x, or along y if `swap`.
  void divide_by_hallway(cv::Rect2f box, Access access, bool swap) {
    const cv::Rect2f b = transposed(box, swap);
    const Access a = access.transposed(swap);
    const float width =
        std::max(1.2F, style_.hallway_width_m * random_.log_between(0.75F, random_.chance(0.2F) ? 3 : 1.3F));
    const float rest = b.height - width;
    if (rest < 5.5F) return apartment(box);
    float first = rest * random_.between(0.42F, 0.58F);
    if (rest > 3 * style_.room_depth_m && random_.chance(0.7F)) first = style_.room_depth_m * (a.top ? 2 : 1);
    hallway({b.x, b.y + first, b.width, width}, swap);
    block(transposed({b.x, b.y, b.width, first}, swap), Access{a.left, a.right, a.top, true}.transposed(swap));
    block(transposed({b.x, b.y + first + width, b.width, rest - first}, swap),
          Access{a.left, a.right, true, a.bottom}.transposed(swap));
  }

  const Style& style_;
  Random& random_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<Cell> lay_out(const Style& style, Random& random) { return Planner(style, random).plan(); }

}  // namespace rsmap::simulator
