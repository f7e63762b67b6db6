#include "traffic.hpp"

#include "scans/fitting.hpp"

namespace rsmap::simulator {

Traffic::Traffic(Random& random) {
  const bool has_roads = random.chance(0.45);
  const float half_m = has_roads ? random.between(8, 14) : random.between(3, 8);
  square_ = {-half_m, -half_m, 2 * half_m, 2 * half_m};
  reach_m = has_roads ? random.between(25, 45) : half_m * random.between(1.6, 3);
  add_people(has_roads ? random.below(8) : 4 + random.below(12), random);
  for (int i = random.below(has_roads ? 10 : 5); i > 0; --i) {
    const bool is_pole = random.chance(0.6);
    const double width_m = is_pole ? random.between(0.1, 0.4) : random.log_between(0.4, 3);
    add(is_pole ? "pole" : "tree", {width_m, width_m}, random.between(1.5, 8), random).position =
        random.inside(square_);
  }
  if (has_roads) {
    add_road(0, random);
    add_road(random.between(1, 2.1), random);
    carrier.set_out({random.between(-25, -5), -1.8}, {1e4, -1.8}, random.chance(0.3) ? 0 : random.between(3, 14));
  } else {
    carrier.set_out({-half_m, random.noise(2)}, random.inside(square_),
                    random.chance(0.6) ? 0 : random.between(0.3, 1));
  }
}

RoadUser& Traffic::add(std::string_view type, cv::Size2d size_m, double height_m, Random& random) {
  RoadUser& thing = things.emplace_back(RoadUser{{}, type, size_m, height_m});
  // Many things are dark or grey.
  for (int bin = 0; bin < 6; ++bin) thing.look.push_back(std::exp(random.noise(0.8) - 0.3 * bin));
  return thing;
}

void Traffic::add_people(int count, Random& random) {
  for (int i = 0; i < count; ++i) {
    const double width_m = random.between(0.4, 0.6);
    RoadUser& person = add("person", {width_m, width_m}, random.between(1.5, 1.9), random);
    const cv::Point2d from = random.inside(square_);
    // Across the middle, where the others go too.
    person.set_out(from, -from + cv::Point2d(random.noise(1), random.noise(1)),
                   random.chance(0.1) ? 0 : random.between(0.6, 1.9));
    if (i > 0 && random.chance(0.2)) {
      const RoadUser& friend_of = things[things.size() - 2];
      const cv::Point2d beside = sensors::turned_left(heading_of(friend_of.yaw)) * 0.8;
      person.set_out(friend_of.position + beside, friend_of.goal + beside, friend_of.cruise_speed);
    }
  }
}

void Traffic::add_road(double yaw, Random& random) {
  const cv::Point2d along = heading_of(yaw);
  const cv::Point2d left = sensors::turned_left(along);
  const auto add_car = [&]() -> RoadUser& {
    return add("car", {random.between(3.6, 5.2), random.between(1.6, 2)}, random.between(1.4, 2), random);
  };
  for (const double way : {-1, 1}) {
    const double speed = random.log_between(4, 28);
    for (double at_m = random.between(-70, -50); at_m < 30; at_m += random.between(8, 40) + speed) {
      const bool is_car = speed > 8 || random.chance(0.7);
      RoadUser& thing = is_car ? add_car() : add("cyclist", {1.7, 0.5}, random.between(1.6, 1.9), random);
      const cv::Point2d from = way * (along * at_m - left * (way > 0 && yaw == 0 ? 4.8 : 1.8));
      const cv::Point2d turn = left * (speed < 9 && random.chance(0.2) ? random.noise(2e3) : 0);
      thing.set_out(from, from + way * along * 1e4 + turn, speed * random.between(0.9, 1.1));
      thing.lag_s = 1 + speed / 8;
      thing.stops_per_s = 0.03;
    }
    const bool is_parking = random.chance(0.4);
    for (double at_m = random.between(8, 14); at_m < 40 && is_parking; at_m += random.between(5.5, 9)) {
      add_car().set_out(way * (along * at_m - left * 7.2), way * along * 1e4, 0);
    }
    for (double at_m = random.between(14, 40), length_m = 0; at_m < 50; at_m += length_m + random.between(0, 8)) {
      length_m = random.log_between(2, 30);
      add("wall", {length_m, 0.3}, random.between(1, 10), random)
          .set_out(way * (along * (at_m + length_m / 2) + left * random.between(9, 12)), way * along * 1e4, 0);
    }
  }
}

void Traffic::advance(double seconds, Random& random) {
  for (RoadUser& thing : things) {
    const bool walks = thing.type == "person";
    cv::Point2d push;
    for (const RoadUser& other : things) push += walks ? shyness(thing.position, other.position) : cv::Point2d();
    thing.advance(seconds, push, walks ? square_ : cv::Rect2f(), random);
  }
  carrier.advance(seconds, {}, square_, random);
}

FlatWorld Traffic::outlines() const {
  FlatWorld world;
  int owner = 0;
  for (const RoadUser& thing : things) {
    if (thing.size_m.width == thing.size_m.height) {
      world.add_disc(thing.position, thing.size_m.width / 2, owner++);
    } else {
      world.add_box(thing.position, thing.yaw, thing.size_m, owner++);
    }
  }
  return world;
}

}  // namespace rsmap::simulator
