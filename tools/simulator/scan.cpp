#include <opencv2/imgproc.hpp>

#include "scans/beam_tally.hpp"
#include "voronoi/raster.hpp"
#include "world.hpp"

namespace rsmap::simulator {
namespace {

using sensors::direction;
using sensors::sample;

/// Where the robot stood, in the world's pixels. It covers some places well, and only looks into others.
std::vector<cv::Point2f> choose_poses(const World& world, Random& random) {
  const float skipped = random.chance(0.4F) ? random.between(0, 0.3F) : 0;
  const float poses_per_m2 = random.log_between(0.6F, 3);
  std::map<int, float> interest;
  for (const auto& [place, use] : world.uses) {
    interest[place] = use == Use::hallway ? 1 : random.chance(skipped) ? 0 : random.log_between(0.35F, 1);
  }
  // An unfinished map stops along some line.
  const cv::Point2f heading = direction(random.between(0, 2 * CV_PI));
  const cv::Point2f centre = cv::Point2f(world.materials.size()) / 2;
  const float explored = random.chance(0.15F) ? random.between(0, 8) / World::pixel_m : INFINITY;

  const cv::Mat1b floor = world.where(Material::floor) | world.where(Material::doorway);
  std::vector<cv::Point2f> poses;
  const int tries = cvRound(poses_per_m2 * floor.total() * World::pixel_m * World::pixel_m);
  for (int i = 0; i < tries; ++i) {
    const cv::Point2f pose = random.inside({{}, centre * 2});
    if (!sample(floor, pose) || heading.dot(pose - centre) > explored) continue;
    if (!random.chance(interest[sample(world.places, pose)])) continue;
    if (sensors::share_around(floor, pose, 0.25F / World::pixel_m) == 1) poses.push_back(pose);
  }
  return poses;
}

/// How far a beam goes, in pixels. Glass stops it now and then.
float trace(const World& world, cv::Point2f from, cv::Point2f along, float reach, float glass_echo, Random& random) {
  bool in_glass = false;
  for (int step = 0; step < reach; ++step) {
    const auto material = static_cast<Material>(sample(world.materials, from + step * along));
    if (material == Material::wall || material == Material::furniture) return step;
    if (material == Material::glass && !in_glass && random.chance(glass_echo)) return step;
    in_glass = material == Material::glass;
  }
  return reach;
}

}  // namespace

cv::Mat1b scan(const World& world, double resolution_m, Random& random) {
  const float reach = random.log_between(5, 20) / World::pixel_m;
  const float range_noise = random.between(0.005F, 0.025F) / World::pixel_m;
  const float position_noise = random.log_between(0.005F, 0.035F) / World::pixel_m;
  const float heading_noise = random.log_between(0.0005F, 0.005F);
  const float field_of_view = random.between(CV_PI, 2 * CV_PI);
  const float glass_echo = random.log_between(0.03F, 0.7F);
  // Some mappers clear the cells of a beam that never came back, and others drop it.
  const float clears_misses = random.chance(0.5F) ? random.log_between(0.03F, 1) : 0;
  const float stray = random.chance(0.3F) ? 0.0003F : 0;
  const float beam_step = random.between(0.006F, 0.016F);

  sensors::BeamTally tally(world.size_at(resolution_m));
  const auto scale = static_cast<float>(World::pixel_m / resolution_m);
  for (const cv::Point2f& pose : choose_poses(world, random)) {
    const cv::Point2f believed = pose + cv::Point2f{random.noise(position_noise), random.noise(position_noise)};
    const float heading = random.between(0, 2 * CV_PI);
    const float heading_error = random.noise(heading_noise);
    for (int beam = 0; beam < field_of_view / beam_step; ++beam) {
      const float angle = heading + beam * beam_step;
      float range = trace(world, pose, direction(angle), reach, glass_echo, random);
      const bool hit = range < reach;
      if (!hit && !random.chance(clears_misses)) continue;
      // A reflection seems to come from behind the wall.
      if (random.chance(stray)) range *= random.between(1, 2.5F);
      range += 0.5F + random.noise(range_noise);
      tally.add((believed + cv::Point2f(0.5F, 0.5F)) * scale - cv::Point2f(0.5F, 0.5F),
                direction(angle + heading_error), range * scale, hit);
    }
  }
  const float occupied_share = random.log_between(0.06F, 0.35F);
  cv::Mat1b cells = tally.cells(occupied_share, random.chance(0.75F) ? 1 : 2);
  if (random.chance(0.15F)) {
    cv::Mat1b thick;
    cv::dilate(cells == sensors::occupied_cell, thick, cv::Mat1b::ones(2, 2));
    cells.setTo(sensors::occupied_cell, thick);
  }
  return cells;
}

}  // namespace rsmap::simulator
