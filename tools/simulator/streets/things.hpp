#pragma once

#include "random.hpp"
#include "streets/street_scene.hpp"

// Each function adds one thing of random build to the scene, standing on its ground.
namespace rsmap::simulator {

void add_car(StreetScene& scene, Random& random, cv::Point2f at, float yaw, float speed_m_s = 0);
void add_person(StreetScene& scene, Random& random, cv::Point2f at, float yaw, float speed_m_s = 0);
/// A lamp post or a signpost. A lamp's arm points along `yaw`.
void add_pole(StreetScene& scene, Random& random, cv::Point2f at, float yaw);
/// A board on two posts, which stands along `yaw`.
void add_signboard(StreetScene& scene, Random& random, cv::Point2f at, float yaw);
void add_bollard(StreetScene& scene, cv::Point2f at, float diameter_m, float height_m);
/// It counts as clutter.
void add_bicycle(StreetScene& scene, Random& random, cv::Point2f at, float yaw);
/// A bin, a bench, a cabinet or the like.
void add_clutter(StreetScene& scene, Random& random, cv::Point2f at, float yaw);
void add_tree(StreetScene& scene, Random& random, cv::Point2f at, float height_m);
void add_bush(StreetScene& scene, Random& random, cv::Point2f at, float height_m);
/// Its x runs along `yaw`.
void add_building(StreetScene& scene, Random& random, cv::Point2f at, float yaw, const cv::Vec3f& size_m);

enum class Boundary { hedge, wall, railings, guard_rail };
void add_boundary(StreetScene& scene, Random& random, Boundary kind, const std::vector<cv::Point2f>& line);

}  // namespace rsmap::simulator
