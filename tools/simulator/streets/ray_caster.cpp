#include "streets/ray_caster.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace rsmap::simulator {
namespace {

constexpr float cell_m = 2.5F;
constexpr float half_side_m = StreetGround::half_side_m;
constexpr int cells_across = static_cast<int>(2 * half_side_m / cell_m);

int cell_of(float metres) { return std::clamp(static_cast<int>((metres + half_side_m) / cell_m), 0, cells_across - 1); }

std::uint64_t mix(std::uint64_t state, std::uint64_t more) {
  state = (state ^ more) * 0x9E3779B97F4A7C15U;
  return (state ^ state >> 29) * 0xBF58476D1CE4E5B9U;
}

/// Evenly spread over (0, 1).
float fraction(std::uint64_t hash) { return (static_cast<float>(hash >> 41) + 0.5F) / (1 << 23); }

/// The same throughout a cube of that size.
float grain(const cv::Vec3f& at, float size_m) {
  std::uint64_t hash = 1;
  for (const float metres : at.val) hash = mix(hash, cvFloor(metres / size_m));
  return fraction(hash);
}

/// The stretch of a ray that is inside a solid, in the frame in which its box runs from -1 to 1.
struct Span {
  cv::Vec3f origin;
  cv::Vec3f direction;
  float in = -1e9F;
  float out = 1e9F;
  cv::Vec3f normal{};

  /// Keeps the part where `outward` · p <= 1.
  void clip_to_plane(const cv::Vec3f& outward) {
    const float speed = outward.dot(direction);
    const float room = 1 - outward.dot(origin);
    if (speed > 0) {
      out = std::min(out, room / speed);
    } else if (speed == 0) {
      if (room < 0) out = in;
    } else if (room / speed > in) {
      in = room / speed;
      normal = outward;
    }
  }

  /// Keeps the part where the sum of `weights` × p² is at most 1.
  void clip_to_quadric(const cv::Vec3f& weights) {
    const float squared_speed = weights.mul(direction).dot(direction) + 1e-12F;
    const float nearest = -weights.mul(direction).dot(origin) / squared_speed;
    const cv::Vec3f middle = origin + nearest * direction;
    const float half = std::sqrt(std::max(1 - weights.mul(middle).dot(middle), 0.F) / squared_speed);
    out = std::min(out, nearest + half);
    if (nearest - half <= in) return;
    in = nearest - half;
    normal = weights.mul(origin + in * direction);
  }

  void clip_to(Solid::Shape shape) {
    using enum Solid::Shape;
    int face = -1;
    for (int axis = 0; axis < 3; ++axis) {
      const float pace = 1 / (direction[axis] + 1e-12F);
      const float entry = -origin[axis] * pace - std::abs(pace);
      face = entry > in ? axis : face;
      in = std::max(in, entry);
      out = std::min(out, -origin[axis] * pace + std::abs(pace));
    }
    if (in >= out) return;
    if (face >= 0) normal[face] = direction[face] > 0 ? -1 : 1;
    if (shape == rounded_box) clip_to_quadric(cv::Vec3f::all(0.5F));
    if (shape == cylinder) clip_to_quadric({1, 1, 0});
    if (shape == ellipsoid) clip_to_quadric({1, 1, 1});
    if (shape == gable) {
      clip_to_plane({0, 2, 1});
      clip_to_plane({0, -2, 1});
    }
  }
};

/// `at` is in metres from the solid's centre, along its axes.
bool is_window(const Solid& solid, const cv::Vec3f& at, const cv::Vec3f& normal) {
  constexpr float storey_m = 3;
  const float across = (normal[0] == 0 ? at[0] : at[1]) / solid.window_spacing_m;
  const float up = (at[2] + solid.half_size[2]) / storey_m;
  return normal[2] == 0 && std::abs(across - std::round(across)) < 0.21F && std::abs(up - cvFloor(up) - 0.57F) < 0.22F;
}

}  // namespace

struct RayCaster::Ray {
  cv::Vec3f origin;
  cv::Vec3f direction;
  float time_s;
  std::uint64_t hash;
  /// The nearest so far. Its instance is below -1 until there is one.
  StreetHit hit;

  [[nodiscard]] cv::Vec3f at(float distance_m) const { return origin + distance_m * direction; }
  [[nodiscard]] cv::Point2f over(float distance_m) const { return {at(distance_m)[0], at(distance_m)[1]}; }
};

RayCaster::RayCaster(const StreetScene& scene) : scene_(scene), cells_(cells_across * cells_across) {
  for (int index = 0; const Solid& solid : scene.solids) {
    const cv::Vec2f turn = turns_.emplace_back(std::cos(solid.yaw), std::sin(solid.yaw));
    const float reach_x = std::abs(turn[0]) * solid.half_size[0] + std::abs(turn[1]) * solid.half_size[1];
    const float reach_y = std::abs(turn[1]) * solid.half_size[0] + std::abs(turn[0]) * solid.half_size[1];
    if (solid.velocity_m_s == cv::Vec2f()) {
      for (int row = cell_of(solid.centre[1] - reach_y); row <= cell_of(solid.centre[1] + reach_y); ++row) {
        for (int column = cell_of(solid.centre[0] - reach_x); column <= cell_of(solid.centre[0] + reach_x); ++column) {
          cells_[row * cells_across + column].push_back(
              {index, solid.centre[2] - solid.half_size[2], solid.centre[2] + solid.half_size[2]});
        }
      }
    } else {
      if (movers_.empty() || scene.solids[movers_.back().first].instance != solid.instance) movers_.push_back({index});
      Mover& mover = movers_.back();
      mover.end = index + 1;
      const double reach_m = cv::norm(solid.centre - scene.solids[mover.first].centre) + cv::norm(solid.half_size);
      mover.radius_m = std::max(mover.radius_m, static_cast<float>(reach_m));
    }
    ++index;
  }
  highest_ground_m_ = *std::max_element(scene.ground.heights.begin(), scene.ground.heights.end()) + 1;
}

void RayCaster::meet_solid(int index, Ray& ray) const {
  const Solid& solid = scene_.solids[index];
  const cv::Vec2f turn = turns_[index];
  const auto to_box = [&](const cv::Vec3f& v) {
    return cv::Vec3f((turn[0] * v[0] + turn[1] * v[1]) / solid.half_size[0],
                     (turn[0] * v[1] - turn[1] * v[0]) / solid.half_size[1], v[2] / solid.half_size[2]);
  };
  const cv::Vec3f travel(solid.velocity_m_s[0] * ray.time_s, solid.velocity_m_s[1] * ray.time_s, 0);
  Span span{to_box(ray.origin - solid.centre - travel), to_box(ray.direction), 0, ray.hit.distance_m};
  span.clip_to(solid.shape);
  if (span.in >= span.out || (span.in == 0 && solid.free_path_m == 0)) return;
  const float luck = fraction(mix(ray.hash, index));
  if (luck > solid.opacity) return;

  float distance_m = span.in;
  cv::Vec3b colour = solid.colour;
  if (solid.free_path_m > 0) {
    // Leaves grow in clumps, so neighbouring rays go about equally deep.
    const float clump = 0.3F + 1.4F * grain(ray.at(span.in), 0.35F);
    distance_m += solid.free_path_m * (clump * (0.5F - 0.6F * std::log(luck)) - 0.1F);
    colour = cv::Vec3f(colour) * (0.5F + grain(ray.at(distance_m), 0.12F));
  } else if (solid.window_spacing_m > 0 &&
             is_window(solid, (span.origin + span.in * span.direction).mul(solid.half_size), span.normal)) {
    distance_m += luck < 0.75F ? 0.1F + 0.3F * fraction(mix(1, index)) : 12 * (luck - 0.73F);
    colour = {70, 55, 45};
  }
  if (distance_m >= span.out) return;
  const cv::Vec3f local = span.in == 0 ? cv::Vec3f(0, 0, 1) : cv::Vec3f(span.normal.div(solid.half_size).val);
  const cv::Vec3f normal(turn[0] * local[0] - turn[1] * local[1], turn[1] * local[0] + turn[0] * local[1], local[2]);
  ray.hit = {distance_m, solid.type, solid.instance, {}, cv::normalize(normal), colour};
}

void RayCaster::meet_standing_solids(Ray& ray) const {
  std::array<int, 2> cell{};
  std::array<float, 2> border_m{};
  for (int axis = 0; axis < 2; ++axis) {
    cell[axis] = cell_of(ray.origin[axis]);
    const float border = (cell[axis] + (ray.direction[axis] > 0)) * cell_m - half_side_m;
    border_m[axis] = ray.direction[axis] == 0 ? 1e9F : (border - ray.origin[axis]) / ray.direction[axis];
  }
  for (float exit_z = ray.origin[2];;) {
    const int axis = border_m[1] < border_m[0];
    const float entry_z = exit_z;
    exit_z = ray.at(border_m[axis])[2];
    const auto [low, high] = std::minmax(entry_z, exit_z);
    for (const Standing& solid : cells_[cell[1] * cells_across + cell[0]]) {
      if (solid.bottom_m <= high && solid.top_m >= low) meet_solid(solid.index, ray);
    }
    cell[axis] += ray.direction[axis] > 0 ? 1 : -1;
    if (border_m[axis] >= ray.hit.distance_m || cell[axis] < 0 || cell[axis] >= cells_across) return;
    border_m[axis] += cell_m / std::abs(ray.direction[axis]);
  }
}

void RayCaster::meet_ground(Ray& ray) const {
  constexpr float steepest = 0.45F;
  constexpr float least_step_m = 0.3F;
  const StreetGround& ground = scene_.ground;
  const float grass_m = ground.grass_m * fraction(mix(ray.hash, 0xFFFFFF));
  const auto gap_at = [&](float distance_m) {
    const cv::Point2f over = ray.over(distance_m);
    return ray.at(distance_m)[2] - ground.height_at(over) - (ground.zone_at(over) == StreetZone::green ? grass_m : 0);
  };
  float above_m = 0;
  float below_m = 0;
  for (float gap_m = gap_at(0); gap_m > 0; gap_m = gap_at(below_m)) {
    if (below_m >= ray.hit.distance_m || !StreetGround::covers(ray.over(below_m))) return;
    if (ray.direction[2] >= 0 && ray.at(below_m)[2] > highest_ground_m_) return;
    above_m = below_m;
    below_m += std::max(least_step_m, gap_m / std::max(steepest - ray.direction[2], 0.1F));
  }
  while (below_m - above_m > 0.01F) {
    const float middle_m = (above_m + below_m) / 2;
    (gap_at(middle_m) > 0 ? above_m : below_m) = middle_m;
  }
  if (below_m >= ray.hit.distance_m) return;
  static const std::array<cv::Vec3f, 4> colours{{{60, 120, 85}, {150, 152, 155}, {112, 112, 115}, {88, 86, 85}}};
  const StreetZone zone = ground.zone_at(ray.over(below_m));
  const float mottling = (zone == StreetZone::green ? 0.6F : 0.12F) * (grain(ray.at(below_m), 0.1F) - 0.5F);
  ray.hit = {below_m, StreetClass::ground, -1, zone, {0, 0, 1}, colours.at(static_cast<int>(zone)) * (1 + mottling)};
}

std::optional<StreetHit> RayCaster::cast(const cv::Vec3f& origin, const cv::Vec3f& direction, float time_s,
                                         float range_m) const {
  Ray ray{origin, direction, time_s, 1, {.distance_m = range_m, .instance = -2}};
  for (int axis = 0; axis < 3; ++axis) {
    ray.hash =
        mix(mix(ray.hash, std::bit_cast<std::uint32_t>(origin[axis])), std::bit_cast<std::uint32_t>(direction[axis]));
  }
  meet_ground(ray);
  meet_standing_solids(ray);
  for (const Mover& mover : movers_) {
    const Solid& solid = scene_.solids[mover.first];
    const cv::Vec3f to = solid.centre + time_s * cv::Vec3f(solid.velocity_m_s[0], solid.velocity_m_s[1], 0) - origin;
    if (to.dot(to) - to.dot(direction) * to.dot(direction) > mover.radius_m * mover.radius_m) continue;
    for (int index = mover.first; index < mover.end; ++index) meet_solid(index, ray);
  }
  if (ray.hit.instance < -1) return {};
  ray.hit.zone = scene_.ground.zone_at(ray.over(ray.hit.distance_m));
  return ray.hit;
}

}  // namespace rsmap::simulator
