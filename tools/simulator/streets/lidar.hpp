#pragma once

#include "random.hpp"
#include "streets/ray_caster.hpp"

namespace rsmap::simulator {

/// A laser scanner that spins about its upright axis.
struct Lidar {
  std::vector<float> elevations;
  int steps_per_turn;
  float range_m;
  float noise_m;
  /// The deviation of each beam's own error in range, which stays the same all round.
  float beam_bias_m;

  /// 64 beams from 2 to -24.5 degrees, closer together in the upper half, as on KITTI's car.
  static Lidar dense();
  static Lidar even(int beams, float lowest_degrees, float highest_degrees, int steps_per_turn);
};

struct LidarReturn {
  /// In the scene's frame.
  cv::Vec3f point;
  StreetHit hit;
};

/// Where a vehicle in the first street's right lane carries a sensor.
cv::Vec3f sensor_position(const StreetScene& scene, float along_m, float height_m = 1.73F);

/// One turn, taken in an instant. `turn` takes directions from the sensor's frame to the scene's.
std::vector<LidarReturn> scan_street(const RayCaster& caster, const Lidar& lidar, const cv::Vec3f& position,
                                     float time_s, Random& random, const cv::Matx33f& turn = cv::Matx33f::eye());

}  // namespace rsmap::simulator
