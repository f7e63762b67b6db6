#include "streets/lidar.hpp"

#include <numbers>

namespace rsmap::simulator {
namespace {

constexpr float degree = std::numbers::pi_v<float> / 180;

/// Dark paint sends little back, and nor does asphalt at a grazing angle.
float chance_of_loss(const StreetHit& hit) {
  if (hit.type == StreetClass::car && hit.colour[1] < 50) return 0.3F;
  if (hit.type == StreetClass::ground && hit.zone != StreetZone::green) return 0.02F + (hit.distance_m - 30) / 40;
  return 0.03F;
}

}  // namespace

Lidar Lidar::dense() {
  Lidar lidar = even(32, -8.33F, 2, 2000);
  const Lidar lower = even(32, -24.5F, -8.83F, 2000);
  lidar.elevations.insert(lidar.elevations.end(), lower.elevations.begin(), lower.elevations.end());
  return lidar;
}

Lidar Lidar::even(int beams, float lowest_degrees, float highest_degrees, int steps_per_turn) {
  Lidar lidar{{}, steps_per_turn, 80, 0.02F, 0.025F};
  for (int beam = 0; beam < beams; ++beam) {
    lidar.elevations.push_back(std::lerp(highest_degrees, lowest_degrees, beam / std::max(beams - 1.F, 1.F)) * degree);
  }
  return lidar;
}

cv::Vec3f sensor_position(const StreetScene& scene, float along_m, float height_m) {
  const cv::Point2f at = scene.streets[0].at(along_m, -scene.streets[0].width_m / 4);
  return {at.x, at.y, scene.ground.height_at(at) + height_m};
}

std::vector<LidarReturn> scan_street(const RayCaster& caster, const Lidar& lidar, const cv::Vec3f& position,
                                     float time_s, Random& random, const cv::Matx33f& turn) {
  std::vector<LidarReturn> returns;
  returns.reserve(lidar.elevations.size() * lidar.steps_per_turn);
  for (const float elevation : lidar.elevations) {
    const float bias_m = random.noise(lidar.beam_bias_m);
    const float phase = random.between(0, 1);
    const float level = std::cos(elevation);
    const float rise = std::sin(elevation);
    for (int step = 0; step < lidar.steps_per_turn; ++step) {
      const float azimuth = (step + phase) * 360 * degree / lidar.steps_per_turn;
      const cv::Vec3f direction = turn * cv::Vec3f(level * std::cos(azimuth), level * std::sin(azimuth), rise);
      const auto hit = caster.cast(position, direction, time_s, lidar.range_m);
      if (!hit || hit->distance_m < 1 || random.chance(chance_of_loss(*hit))) continue;
      returns.push_back({position + direction * (hit->distance_m + bias_m + random.noise(lidar.noise_m)), *hit});
    }
  }
  return returns;
}

}  // namespace rsmap::simulator
