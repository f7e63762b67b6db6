#include "streets/things.hpp"

#include <numbers>

namespace rsmap::simulator {
namespace {

using enum Solid::Shape;
using Class = StreetClass;

/// Puts solids together in a thing's own frame, whose origin is on the ground.
class Assembly {
 public:
  Assembly(StreetScene& scene, Class type, cv::Point2f at, float yaw, float speed_m_s = 0)
      : scene_(scene), forward_(std::cos(yaw), std::sin(yaw)), ground_m_(scene.ground.height_at(at)) {
    scene.things.push_back({type, at, yaw, cv::Vec2f(forward_ * speed_m_s)});
  }

  /// `base` is the middle of its underside. The reference lasts until the next call.
  Solid& add(Solid::Shape shape, const cv::Vec3f& base, const cv::Vec3f& size, const cv::Vec3b& colour) {
    const StreetThing& thing = scene_.things.back();
    const cv::Point2f at = thing.position + base[0] * forward_ + base[1] * cv::Point2f(-forward_.y, forward_.x);
    return scene_.solids.emplace_back(Solid{.shape = shape,
                                            .type = thing.type,
                                            .centre = {at.x, at.y, ground_m_ + base[2] + size[2] / 2},
                                            .half_size = size / 2,
                                            .colour = colour,
                                            .yaw = thing.yaw,
                                            .instance = static_cast<int>(scene_.things.size()) - 1,
                                            .velocity_m_s = thing.velocity_m_s});
  }

 private:
  StreetScene& scene_;
  cv::Point2f forward_;
  float ground_m_;
};

cv::Vec3b about(Random& random, const cv::Vec3f& colour, float spread) {
  const cv::Vec3f tint{random.noise(spread), random.noise(spread), random.noise(spread)};
  return colour * random.between(0.7F, 1.3F) + tint;
}

cv::Vec3b paint(Random& random) {
  const float grey = random.between(25, 190);
  return about(random, cv::Vec3f::all(grey), random.chance(0.5F) ? 4 : 55);
}

cv::Vec3b leaf_colour(Random& random) { return about(random, {45, 105, 65}, 10); }

}  // namespace

void add_car(StreetScene& scene, Random& random, cv::Point2f at, float yaw, float speed_m_s) {
  const bool is_van = random.chance(0.15F);
  const float length = is_van ? random.between(4.6F, 5.8F) : random.between(3.5F, 4.9F);
  const float width = random.between(1.6F, 1.9F) + (is_van ? 0.1F : 0);
  const float height = is_van ? random.between(1.8F, 2.4F) : random.between(1.35F, 1.7F);
  const float waist = std::min(height * random.between(0.58F, 0.68F), 1.2F);
  const float cabin = length * (is_van ? 0.85F : random.between(0.58F, 0.75F));
  const float cabin_x = -(length - cabin) * random.between(0.15F, 0.5F);
  const cv::Vec3b colour = paint(random);
  Assembly car(scene, Class::car, at, yaw, speed_m_s);
  car.add(rounded_box, {0, 0, 0.2F}, {length, width, waist - 0.2F}, colour);
  // The cabin is the upper half of a solid, so that it narrows towards the roof.
  const float rise = height - waist;
  const float sunk = std::min(rise, waist - 0.25F);
  car.add(rounded_box, {cabin_x, 0, waist - sunk}, {cabin, width * 0.9F, rise + sunk - 0.03F},
          is_van ? colour : cv::Vec3b(60, 50, 45))
      .opacity = is_van ? 0.9F : random.between(0.25F, 0.8F);
  car.add(rounded_box, {cabin_x, 0, height - 0.1F}, {cabin * 0.68F, width * 0.72F, 0.1F}, colour);
  car.add(rounded_box, {cabin_x, 0, waist - 0.1F}, {0.5F, width * 0.7F, rise * 0.8F}, {35, 35, 35}).opacity = 0.5F;
  for (const float x : {-0.3F, 0.31F}) {
    for (const float y : {-1.F, 1.F}) {
      car.add(rounded_box, {x * length, y * (width / 2 - 0.12F), 0}, {0.64F, 0.22F, 0.64F}, {25, 25, 25});
    }
  }
}

void add_person(StreetScene& scene, Random& random, cv::Point2f at, float yaw, float speed_m_s) {
  const float height = random.chance(0.1F) ? random.between(1.1F, 1.5F) : random.between(1.55F, 1.95F);
  const float girth = random.between(0.85F, 1.25F) * height / 1.75F;
  const float stride = speed_m_s == 0 ? 0 : random.between(-0.2F, 0.2F);
  const cv::Vec3b top = paint(random);
  const cv::Vec3b trousers = about(random, {75, 55, 45}, 15);
  Assembly person(scene, Class::person, at, yaw, speed_m_s);
  for (const float side : {-1.F, 1.F}) {
    person.add(cylinder, {side * stride, side * 0.1F * girth, 0}, {0.17F * girth, 0.16F * girth, 0.5F * height},
               trousers);
    person.add(cylinder, {-side * stride / 2, side * 0.25F * girth, 0.45F * height}, {0.1F, 0.1F, 0.35F * height}, top);
  }
  person.add(rounded_box, {0, 0, 0.46F * height}, {0.28F * girth, 0.44F * girth, 0.41F * height}, top);
  person.add(ellipsoid, {0, 0, 0.86F * height}, {0.2F, 0.17F, 0.14F * height}, about(random, {110, 130, 175}, 6));
  if (random.chance(0.25F)) person.add(rounded_box, {-0.22F, 0, 0.55F * height}, {0.2F, 0.32F, 0.42F}, paint(random));
}

void add_pole(StreetScene& scene, Random& random, cv::Point2f at, float yaw) {
  const cv::Vec3b colour = about(random, {125, 125, 122}, 3);
  Assembly pole(scene, Class::pole, at, yaw);
  const auto shaft = [&](float diameter, float height) {
    pole.add(cylinder, {0, 0, -0.2F}, {diameter, diameter, height + 0.2F}, colour);
    return height;
  };
  if (random.chance(0.5F)) {
    const float height = shaft(random.between(0.1F, 0.3F), random.between(4, 10));
    const float arm = random.chance(0.6F) ? random.between(0.6F, 2.5F) : 0.1F;
    pole.add(box, {arm / 2, 0, height - 0.1F}, {arm, 0.08F, 0.08F}, colour);
    pole.add(ellipsoid, {arm, 0, height - 0.15F}, {0.6F, 0.35F, 0.25F}, {200, 200, 200});
  } else {
    const float height = shaft(random.between(0.06F, 0.12F), random.between(2.2F, 3.8F));
    const float side = random.log_between(0.4F, 1.1F);
    const cv::Vec3b face = random.chance(0.5F) ? cv::Vec3b(170, 80, 20) : cv::Vec3b(50, 45, 200);
    pole.add(box, {0, 0.06F, height - side}, {side, 0.03F, side}, face).type = Class::sign;
  }
}

void add_signboard(StreetScene& scene, Random& random, cv::Point2f at, float yaw) {
  const cv::Vec3f size{random.between(1.2F, 4), 0.08F, random.between(1, 3.5F)};
  const float clear = random.between(1.2F, 2.5F);
  Assembly board(scene, Class::pole, at, yaw);
  board.add(box, {0, 0, clear}, size, {170, 80, 20}).type = Class::sign;
  for (const float side : {-0.3F, 0.3F}) {
    board.add(cylinder, {side * size[0], 0.1F, -0.5F}, {0.12F, 0.12F, clear + size[2]}, {125, 125, 122});
  }
}

void add_bollard(StreetScene& scene, cv::Point2f at, float diameter_m, float height_m) {
  Assembly(scene, Class::pole, at, 0).add(cylinder, {0, 0, 0}, {diameter_m, diameter_m, height_m}, {110, 110, 110});
}

void add_bicycle(StreetScene& scene, Random& random, cv::Point2f at, float yaw) {
  Assembly bicycle(scene, Class::clutter, at, yaw);
  for (const float x : {-0.55F, 0.55F})
    bicycle.add(ellipsoid, {x, 0, 0}, {0.7F, 0.06F, 0.7F}, {30, 30, 30}).opacity = 0.4F;
  bicycle.add(box, {0, 0, 0.3F}, {0.9F, 0.1F, 0.65F}, paint(random)).opacity = 0.4F;
  bicycle.add(box, {0.4F, 0, 0.95F}, {0.1F, 0.55F, 0.08F}, {30, 30, 30});
}

void add_clutter(StreetScene& scene, Random& random, cv::Point2f at, float yaw) {
  const cv::Vec3f size{random.log_between(0.4F, 1.8F), random.between(0.3F, 0.8F), random.between(0.5F, 1.4F)};
  const Solid::Shape shape = random.chance(0.7F) ? box : cylinder;
  Solid& solid = Assembly(scene, Class::clutter, at, yaw).add(shape, {0, 0, 0}, size, paint(random));
  if (random.chance(0.3F)) solid.opacity = 0.4F;
}

void add_tree(StreetScene& scene, Random& random, cv::Point2f at, float height_m) {
  const bool is_conifer = random.chance(0.2F);
  const float clear = is_conifer ? random.between(0.2F, 1.5F) : std::min(random.between(1.2F, 4), height_m / 2);
  const float radius = height_m * (is_conifer ? random.between(0.15F, 0.25F) : random.between(0.22F, 0.42F));
  const float diameter = height_m * random.between(0.025F, 0.06F);
  const float free_path = random.log_between(0.25F, 2);
  const cv::Vec3b colour = leaf_colour(random);
  const cv::Vec3b bark = about(random, {50, 65, 85}, 5);
  Assembly tree(scene, Class::trunk, at, random.between(0, 2 * std::numbers::pi_v<float>));
  // Short lengths, each set off from the last, make a trunk that leans.
  const float lean = random.noise(0.04F);
  const float length = height_m * 0.15F;
  for (int part = 0; part < 4; ++part) {
    const float thick = diameter * (1 - 0.12F * part);
    tree.add(cylinder, {lean * part * length, 0, part * length - 0.2F}, {thick, thick, length}, bark);
  }
  const int boughs = is_conifer ? 4 : 5 + random.below(5);
  for (int bough = 0; bough < boughs; ++bough) {
    const float up = static_cast<float>(bough) / boughs;
    const float across = is_conifer ? 2 * radius * (1 - up) : radius * random.between(0.7F, 1.4F);
    const float tall = (height_m - clear) * random.between(0.3F, 0.5F);
    const float spread = is_conifer ? 0.1F : radius * 0.4F;
    const cv::Vec3f base{random.noise(spread), random.noise(spread), clear + up * (height_m - clear) * 0.7F};
    Solid& leaves = tree.add(ellipsoid, base, {across, across, tall}, colour);
    leaves.type = Class::crown;
    leaves.free_path_m = is_conifer ? free_path / 2 : free_path;
  }
}

void add_bush(StreetScene& scene, Random& random, cv::Point2f at, float height_m) {
  const float free_path = random.log_between(0.12F, 0.9F);
  const cv::Vec3b colour = leaf_colour(random);
  Assembly bush(scene, Class::bush, at, random.between(0, 3));
  for (int left = 1 + random.below(4); left > 0; --left) {
    const cv::Vec3f size{random.between(0.7F, 1.6F), random.between(0.7F, 1.6F), random.between(0.8F, 1.3F)};
    const cv::Vec3f base{random.noise(0.4F), random.noise(0.4F), -0.25F};
    bush.add(ellipsoid, base * height_m, size * height_m, colour).free_path_m = free_path;
  }
}

void add_building(StreetScene& scene, Random& random, cv::Point2f at, float yaw, const cv::Vec3f& size_m) {
  constexpr float footing_m = 3;
  const cv::Vec3b colour = random.chance(0.3F) ? about(random, {75, 90, 150}, 8) : about(random, {165, 180, 190}, 10);
  const auto [length, depth, height] = size_m.val;
  Assembly building(scene, Class::building, at, yaw);
  building.add(box, {0, 0, -footing_m}, {length, depth, height + footing_m}, colour).window_spacing_m =
      height > 3 && random.chance(0.85F) ? random.between(2, 4) : 0;
  if (random.chance(0.7F)) {
    const float eaves = random.between(0.3F, 1.4F);
    const cv::Vec3f size{length + eaves, depth + eaves, depth * random.between(0.15F, 0.45F)};
    const bool is_turned = random.chance(0.4F);
    Solid& roof = building.add(gable, {0, 0, height}, size, about(random, {60, 70, 120}, 12));
    if (is_turned) {
      std::swap(roof.half_size[0], roof.half_size[1]);
      roof.yaw += std::numbers::pi_v<float> / 2;
    }
  }
  // Pillars, drainpipes and ledges stand out from some fronts.
  if (height > 3 && random.chance(0.45F)) {
    const float spacing = random.between(1.5F, 6);
    const cv::Vec3f size{random.log_between(0.12F, 1.2F), depth + random.log_between(0.2F, 1.4F), height + 1};
    for (int pillar = 0; pillar * spacing < length; ++pillar) {
      building.add(box, {pillar * spacing - length / 2, 0, -1}, size, colour);
    }
    for (int storey = random.below(3); 3 * storey + 1 < height; ++storey) {
      building.add(box, {0, 0, 3 * storey + 0.7F}, {length + 0.3F, size[1], 0.2F}, colour);
    }
  }
  // Porches, bays, steps and balconies.
  for (int left = random.below(5); left > 0; --left) {
    const bool is_aloft = height > 5 && random.chance(0.4F);
    const cv::Vec3f size{random.between(1, 4), random.between(0.4F, 2.6F), is_aloft ? 1.1F : random.between(1, height)};
    const cv::Vec3f base{random.between(-0.4F, 0.4F) * length, random.chance(0.5F) ? depth / 2 : -depth / 2,
                         is_aloft ? random.between(2.3F, height - 2) : -0.5F};
    building.add(box, base, size, colour);
  }
}

void add_boundary(StreetScene& scene, Random& random, Boundary kind, const std::vector<cv::Point2f>& line) {
  const bool is_hedge = kind == Boundary::hedge;
  const bool is_rail = kind == Boundary::guard_rail;
  const float height = is_rail ? 0.33F : is_hedge ? random.between(0.7F, 2.8F) : random.log_between(0.5F, 2);
  const float thickness = is_hedge ? random.between(0.6F, 1.6F) : kind == Boundary::wall ? 0.25F : 0.05F;
  const float free_path = is_hedge ? random.log_between(0.07F, 0.4F) : 0;
  const float opacity = kind == Boundary::railings ? random.between(0.2F, 0.9F) : 1;
  const float unevenness = is_hedge ? random.log_between(0.02F, 0.25F) : 0;
  const cv::Vec3b colour = is_hedge ? leaf_colour(random) : about(random, {110, 120, 130}, 10);
  const int instance = static_cast<int>(scene.things.size());
  for (size_t end = 1; end < line.size(); ++end) {
    const cv::Point2f step = line[end] - line[end - 1];
    const float length = std::hypot(step.x, step.y);
    const size_t first = scene.solids.size();
    Assembly part(scene, is_hedge ? Class::bush : Class::fence, line[end] - step / 2, std::atan2(step.y, step.x));
    const cv::Vec3f size{is_hedge ? length * 1.4F : length, thickness * std::exp(random.noise(unevenness)),
                         height * std::exp(random.noise(unevenness)) + (is_rail ? 0 : 0.3F)};
    Solid& solid = part.add(is_hedge ? rounded_box : box, {0, 0, is_rail ? 0.42F : -0.3F}, size, colour);
    solid.free_path_m = free_path;
    solid.opacity = opacity;
    if (!is_hedge) part.add(box, {length / 2, 0, -0.2F}, {0.1F, 0.1F, is_rail ? 0.9F : height + 0.25F}, colour);
    // The parts are one thing.
    for (size_t index = first; index < scene.solids.size(); ++index) scene.solids[index].instance = instance;
    scene.things.resize(instance + 1);
  }
}

}  // namespace rsmap::simulator
