#pragma once

#include <opencv2/core.hpp>
#include <vector>

// Streets as they truly are. Lengths are metres, z is up, and colours are blue, green, red.
namespace rsmap::simulator {

enum class StreetClass : std::uint8_t { ground, building, fence, car, person, trunk, crown, bush, pole, sign, clutter };
enum class StreetZone : std::uint8_t { green, pavement, parking, street };

const char* name_of(StreetClass type);
const char* name_of(StreetZone zone);

/// A convex piece of a thing. It fills, or is inscribed in, a box that is turned by `yaw`.
struct Solid {
  /// A cylinder stands upright, and a gable's ridge runs along x.
  enum class Shape : std::uint8_t { box, rounded_box, cylinder, ellipsoid, gable };

  Shape shape;
  StreetClass type;
  /// At time 0.
  cv::Vec3f centre;
  cv::Vec3f half_size;
  cv::Vec3b colour;
  /// The chance that a ray stops at its surface: less than 1 for glass and railings.
  float opacity = 1;
  /// If positive, it is foliage: a ray goes this far into it on average.
  float free_path_m = 0;
  /// If positive, its sides have windows, this far apart.
  float window_spacing_m = 0;
  float yaw = 0;
  /// Its thing's index in StreetScene::things.
  int instance = 0;
  cv::Vec2f velocity_m_s{};
};

/// One car, person, tree (of type `trunk`), building, length of fence, and so on.
struct StreetThing {
  StreetClass type;
  /// On the ground under its middle, at time 0.
  cv::Point2f position;
  float yaw = 0;
  cv::Vec2f velocity_m_s{};

  [[nodiscard]] cv::Point2f position_at(float time_s) const { return position + cv::Point2f(velocity_m_s) * time_s; }
};

/// A square about the origin. Row 0 of each raster is at the least y.
struct StreetGround {
  static constexpr float half_side_m = 80;
  static constexpr float zone_cell_m = 0.125F;
  static constexpr float height_cell_m = 0.5F;

  cv::Mat1b zones;
  /// At the cells' corners, without the kerb.
  cv::Mat1f heights;
  /// How far pavements and greens lie above streets and parking.
  float kerb_m = 0;
  float grass_m = 0;

  [[nodiscard]] static bool covers(cv::Point2f at) { return std::max(std::abs(at.x), std::abs(at.y)) < half_side_m; }
  /// Beyond the square, these two give the values at its edge.
  [[nodiscard]] StreetZone zone_at(cv::Point2f at) const;
  [[nodiscard]] float height_at(cv::Point2f at) const;
};

/// The middle line of a street: an arc, or straight.
struct StreetLine {
  cv::Point2f origin;
  float heading = 0;
  float curvature_per_m = 0;
  float from_m = 0;
  float to_m = 0;
  float width_m = 0;

  [[nodiscard]] float heading_at(float along_m) const { return heading + curvature_per_m * along_m; }
  [[nodiscard]] cv::Point2f at(float along_m, float left_m = 0) const;
};

struct StreetScene {
  StreetGround ground;
  /// The first runs through the origin, along x. Each of the others has its origin at a junction with the first.
  std::vector<StreetLine> streets;
  std::vector<StreetThing> things;
  std::vector<Solid> solids;
};

struct StreetWishes {
  /// Level ground in a town, with two straight streets that cross at the origin.
  bool crossing = false;
  /// Cars that drive and people who walk, straight on, and through each other. Parked cars are there anyway.
  bool traffic = true;
};

/// A random town street, suburb, campus, lane or highway. The first street's right lane is clear near the origin.
StreetScene make_street_scene(std::uint64_t seed, StreetWishes wishes = {});

}  // namespace rsmap::simulator
