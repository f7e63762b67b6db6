#include <fmt/os.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "flat_world.hpp"
#include "in_parallel.hpp"
#include "scans/fitting.hpp"
#include "scenario.hpp"
#include "store/schema.hpp"
#include "tracking/clusters.hpp"

namespace rsmap::simulator {
namespace {

using sensors::Scan;

/// People own their outlines by number, from 1.
constexpr int furniture = 0;

void add_furniture(FlatWorld& world, cv::Point2d at, Random& random) {
  const double yaw = random.between(0, 2 * CV_PI);
  const auto add_ring = [&](int count, double ring_m, double radius_m) {
    for (int i = 0; i < count; ++i)
      world.add_disc(at + ring_m * heading_of(yaw + 2 * CV_PI * i / count), radius_m, furniture);
  };
  switch (random.below(7)) {
    case 0:  // a chair or table
      return add_ring(4, random.log_between(0.25, 0.9), random.log_between(0.01, 0.04));
    case 1:  // a post, bin or pillar
      return world.add_disc(at, random.log_between(0.02, 0.35), furniture);
    case 2:  // a plant, or a tangle of bags and cables
      for (int i = 3 + random.below(12); i > 0; --i) {
        world.add_disc(at + cv::Point2d(random.noise(0.2), random.noise(0.2)), random.log_between(0.01, 0.1),
                       furniture);
      }
      return;
    case 3:  // a panel or door
      return world.add_edge(at, at + heading_of(yaw) * random.log_between(0.1, 2), furniture);
    case 4:  // a cupboard
      return world.add_box(at, yaw, {random.between(0.5, 2), random.between(0.3, 0.8)}, furniture);
    default:
      return world.add_box(at, yaw, {random.log_between(0.04, 0.6), random.log_between(0.04, 0.5)}, furniture);
  }
}

/// A laser is never quite level, so as it moves, furniture comes into its plane, changes its outline, and goes.
struct Furnishing {
  FlatWorld outline;
  bool is_fickle = false;
  bool is_seen = true;
  cv::Point2d shift;

  /// `unrest` is 1 for a second's brisk drive.
  void change(double unrest, Random& random) {
    if (!is_fickle) return;
    if (random.chance(1.2 * unrest)) is_seen = !is_seen;
    shift = 0.9 * shift + std::sqrt(unrest) * cv::Point2d(random.noise(0.05), random.noise(0.05));
  }
};

/// The walls come first.
std::vector<Furnishing> furnished_room(cv::Rect2f floor, Random& random) {
  std::vector<Furnishing> room(1);
  const float fickle = random.between(0.05, 0.7);
  const auto furnish = [&](cv::Point2d at) {
    add_furniture(room.emplace_back(Furnishing{.is_fickle = random.chance(fickle)}).outline, at, random);
  };
  const std::array<cv::Point2d, 5> corners{
      floor.tl(), {floor.br().x, floor.y}, floor.br(), {floor.x, floor.br().y}, floor.tl()};
  for (size_t side = 0; side < 4; ++side) {
    const double length_m = cv::norm(corners[side + 1] - corners[side]);
    const cv::Point2d along = (corners[side + 1] - corners[side]) / length_m;
    for (double from_m = 0, to_m = 0; from_m < length_m; from_m = to_m) {
      to_m = std::min(length_m, from_m + random.log_between(0.15, 6));
      const cv::Point2d start = corners[side] + along * from_m;
      const cv::Point2d recess = sensors::turned_left(along) * random.noise(0.1);
      if (random.chance(0.85))
        room[0].outline.add_edge(start + recess, corners[side] + along * to_m + recess, furniture);
      if (random.chance(0.4)) furnish(start + sensors::turned_left(along) * 0.3);
    }
  }
  for (int i = cvRound(floor.area() * random.log_between(0.03, 0.4)); i > 0; --i) {
    furnish(random.inside(floor));
  }
  return room;
}

struct Walker : Traveller {
  double leg_radius_m = 0;
  double stance_m = 0;
  double phase = 0;
  cv::Point2d stand;

  void add_legs(FlatWorld& world, int owner, Random& random) const {
    const cv::Point2d ahead = heading_of(yaw);
    const cv::Point2d swing = ahead * (0.22 * std::pow(std::min(speed(), 2.0), 0.7) * std::sin(phase));
    for (const double side : {-1, 1}) {
      const cv::Point2d leg = position + side * (sensors::turned_left(ahead) * stance_m + swing + stand);
      world.add_disc(leg, leg_radius_m, owner);
      // Trousers flap, and a leg that swings is a slanted one.
      const cv::Point2d fold(random.noise(0.012), random.noise(0.012));
      world.add_disc(leg + fold + ahead * random.noise(0.02 * speed()), 0.8 * leg_radius_m, owner);
    }
  }
};

/// What a real laser does to true ranges.
struct LaserFaults {
  float noise_m, mixed, lost;

  void apply(Scan& scan, Random& random) const {
    const std::vector<float> truth = scan.ranges_m;
    for (int beam = 1; beam < scan.beams(); ++beam) {
      const float step_m = truth[beam - 1] - truth[beam];
      if (std::abs(step_m) > 0.1F && std::abs(step_m) < 1.5F && random.chance(mixed)) {
        scan.ranges_m[beam - (step_m > 0)] = truth[beam] + step_m * random.between(0, 1);
      }
    }
    for (float& range_m : scan.ranges_m) range_m = random.chance(lost) ? NAN : range_m + random.noise(noise_m);
  }
};

struct Walk {
  std::vector<Scan> scans;
  /// Of each beam of each scan.
  std::vector<std::vector<int>> owners;
};

Walk simulate_walk(std::uint64_t seed, int scans, bool is_sample) {
  Random random(seed);
  const cv::Rect2f floor(0, 0, random.between(5, 16), random.log_between(2.5, 12));
  const cv::Rect2f open(0.6, 0.6, floor.width - 1.2, floor.height - 1.2);
  std::vector<Furnishing> room = furnished_room(floor, random);
  std::vector<Walker> people(1 + random.below(is_sample ? 5 : 3));
  for (Walker& person : people) {
    person.set_out(random.inside(open), random.inside(open), random.chance(0.12) ? 0 : random.between(0.25, 1.6));
    person.leg_radius_m = random.between(0.045, 0.085);
    person.stance_m = random.between(0.07, 0.14);
    person.phase = random.between(0, 7);
    person.stand = {random.noise(0.03), random.noise(0.03)};
  }
  Traveller robot;
  robot.set_out(random.inside(open), random.inside(open), random.chance(0.3) ? 0 : random.between(0.2, 1.1));
  const double spin = robot.cruise_speed == 0 ? 0 : random.noise(0.3);
  const double first_yaw = robot.yaw;
  const double interval_s = is_sample ? 0.1 : random.log_between(0.07, 0.25);
  const double field = is_sample || random.chance(0.3) ? CV_PI : random.between(4, 6.2);
  const int beams = is_sample ? 361 : cvRound(field / random.log_between(0.004, 0.014));
  const double reach_m = random.between(6, 20);
  const LaserFaults faults{random.log_between(0.003, 0.02), random.between(0, 0.8), random.log_between(0.001, 0.03)};
  const bool has_poses = is_sample || random.chance(0.6);
  std::vector<cv::Point3d> own_parts(is_sample ? 0 : random.below(4));
  for (cv::Point3d& part : own_parts) {
    const double bearing = random.between(1.4, 3) * (random.chance(0.5) ? 1 : -1);
    part = {random.between(0.15, 0.6), bearing, random.log_between(0.01, 0.07)};
  }

  Walk walk;
  for (int number = 0; number < scans; ++number) {
    FlatWorld world;
    for (Furnishing& item : room) {
      item.change(interval_s * (0.03 + robot.speed()), random);
      if (item.is_seen) world.add(item.outline, item.shift);
    }
    int owner = 0;
    for (Walker& person : people) {
      cv::Point2d push = 2 * shyness(person.position, robot.position);
      for (const Walker& other : people) push += shyness(person.position, other.position);
      person.advance(interval_s, push, open, random);
      person.phase += interval_s * (4 + 1.5 * person.speed());
      person.add_legs(world, ++owner, random);
    }
    robot.advance(interval_s, {}, open, random);
    const double time_s = number * interval_s;
    Scan scan{std::llround(time_s * 1e9), "laser",    robot.position,
              first_yaw + spin * time_s,  -field / 2, field / (beams - 1),
              std::vector<float>(beams)};
    for (const cv::Point3d& part : own_parts) {
      world.add_disc(scan.position + part.x * heading_of(scan.yaw + part.y), part.z, furniture);
    }
    // A turn during the sweep stretches it.
    scan.angle_step *= 1 + random.noise(0.003 * robot.speed());
    walk.owners.push_back(world.cast(scan, reach_m));
    scan.angle_step = field / (beams - 1);
    faults.apply(scan, random);
    if (!has_poses) std::tie(scan.position, scan.yaw) = std::pair(cv::Point2d(), 0.0);
    walk.scans.push_back(std::move(scan));
  }
  return walk;
}

void write_log(const std::filesystem::path& folder, std::uint64_t seed) {
  auto file = fmt::output_file((folder / "walkers.log").string());
  for (Scan& scan : simulate_walk(seed, 150, true).scans) {
    std::ranges::replace_if(
        scan.ranges_m, [](float range_m) { return std::isnan(range_m); }, 81.9F);
    file.print("FLASER {} {:.3f} {:.4f} {:.4f} {:.5f} 0 0 0 {:.3f} simulator 0\n", scan.beams(),
               fmt::join(scan.ranges_m, " "), scan.position.x, scan.position.y, scan.yaw,
               scan.time_ns.value_or(0) / 1e9);
  }
}

void add_walks(Database& database, std::uint64_t first_seed, int count) {
  Statement annotate = database.prepare("INSERT INTO annotation (primitive_id, type) VALUES (?, ?)");
  const auto make = [](std::uint64_t seed) { return simulate_walk(seed, 18, false); };
  make_in_parallel(first_seed, count, make, [&](std::uint64_t seed, const Walk& walk) {
    const std::int64_t map_id = sensors::add_map(database, fmt::format("walkers {}", seed), "rsmap-simulate");
    database.execute("UPDATE map SET setting = 'sightings' WHERE id = ?", map_id);
    sensors::store_clusters(database, map_id, walk.scans, [&](const Scan& scan, const sensors::EchoCluster& cluster) {
      const std::vector<int>& owners = walk.owners[&scan - walk.scans.data()];
      const auto on_legs = std::ranges::count_if(cluster.beams, [&](int beam) { return owners[beam] > furniture; });
      annotate.with(cluster.id, 2 * on_legs > std::ssize(cluster.beams) ? "person" : "other").finish();
    });
  });
}

const Scenario walkers("walkers", "laser scans of people's legs among furniture", write_log, add_walks);

}  // namespace
}  // namespace rsmap::simulator
