#pragma once

#include <optional>

#include "streets/street_scene.hpp"

namespace rsmap::simulator {

struct StreetHit {
  float distance_m;
  StreetClass type;
  /// An index into StreetScene::things, or -1 for the ground.
  int instance;
  /// That of the ground there.
  StreetZone zone;
  /// Of unit length, towards the ray.
  cv::Vec3f normal;
  /// The surface's own, unlit: with windows, and the mottling of leaves and grass.
  cv::Vec3b colour;
};

/// Finds what rays hit, on any number of threads. It keeps a reference to the scene, which must not change.
class RayCaster {
 public:
  explicit RayCaster(const StreetScene& scene);

  /// `direction` has unit length. Leaves and glass stop a ray by chance, but the same ray always ends alike.
  [[nodiscard]] std::optional<StreetHit> cast(const cv::Vec3f& origin, const cv::Vec3f& direction, float time_s = 0,
                                              float range_m = 120) const;

 private:
  struct Ray;
  struct Standing {
    int index;
    float bottom_m;
    float top_m;
  };
  /// The solids of one thing that moves.
  struct Mover {
    int first;
    int end;
    float radius_m;
  };

  void meet_solid(int index, Ray& ray) const;
  void meet_standing_solids(Ray& ray) const;
  void meet_ground(Ray& ray) const;

  const StreetScene& scene_;
  /// For each solid, the cosine and sine of its yaw.
  std::vector<cv::Vec2f> turns_;
  /// The standing solids over each cell of a coarse grid.
  std::vector<std::vector<Standing>> cells_;
  std::vector<Mover> movers_;
  float highest_ground_m_ = 0;
};

}  // namespace rsmap::simulator
