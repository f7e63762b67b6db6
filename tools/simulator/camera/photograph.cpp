#include "camera/photograph.hpp"

#include <map>
#include <opencv2/imgproc.hpp>

#include "streets/ray_caster.hpp"

namespace rsmap::simulator {
namespace {

cv::Vec3f from_hsv(float hue_degrees, float saturation, float value) {
  cv::Mat3f pixel(1, 1, {std::fmod(hue_degrees + 360, 360.0F), saturation, value});
  cv::cvtColor(pixel, pixel, cv::COLOR_HSV2BGR);
  return pixel(0) * 255;
}

/// One palette for cars, clothes, walls, fences and poles: mostly greys and earths, and now and then anything.
cv::Vec3f any_paint(Random& random) {
  const float kind = random.between(0, 1);
  const float value = random.between(0.12F, 0.9F);
  if (kind < 0.45F) return from_hsv(random.between(0, 360), random.between(0, 0.1F), value);
  if (kind < 0.75F) return from_hsv(random.between(5, 55), random.between(0.1F, 0.55F), value);
  return from_hsv(random.between(0, 360), random.between(0.2F, 0.8F), value);
}

/// `withered` is the share of plants that are brown, yellow or bare.
cv::Vec3f any_leaf(Random& random, float withered) {
  if (random.chance(withered))
    return from_hsv(random.between(10, 55), random.between(0.1F, 0.6F), random.between(0.2F, 0.6F));
  return from_hsv(random.between(60, 140), random.between(0.2F, 0.65F), random.between(0.15F, 0.55F));
}

cv::Vec3f any_paving(Random& random) {
  return random.chance(0.15F) ? any_paint(random)
                              : from_hsv(random.between(0, 360), random.between(0, 0.08F), random.between(0.25F, 0.7F));
}

/// Smooth blotches from -1 to 1, about a unit across.
float blotches(const cv::Vec3f& at) {
  return std::sin(2.1F * at[0] + 1.7F * std::sin(1.3F * at[1] + at[2])) *
         std::sin(2.3F * at[1] + 1.9F * at[2] + 1.5F * std::sin(1.1F * at[0]));
}

/// Stains, bricks or prints: any surface may have them.
struct Pattern {
  float contrast;
  float size_m;

  explicit Pattern(Random& random) : contrast(random.log_between(0.02F, 0.45F)), size_m(random.log_between(0.05F, 1)) {}
  [[nodiscard]] float at(const cv::Vec3f& point) const { return 1 + contrast * blotches(point / size_m); }
};

/// Parts of a thing that had one colour keep one.
void repaint(StreetScene& scene, float withered, Random& random) {
  std::map<std::array<int, 4>, cv::Vec3f> paints;
  for (Solid& solid : scene.solids) {
    const auto [paint, is_new] =
        paints.try_emplace({solid.instance, solid.colour[0], solid.colour[1], solid.colour[2]});
    if (is_new) paint->second = solid.free_path_m > 0 ? any_leaf(random, withered) : any_paint(random);
    if (solid.type != StreetClass::trunk || random.chance(0.1F)) solid.colour = paint->second;
  }
}

/// White balance, exposure, haze in the lens, blur and noise.
cv::Mat3b develop(cv::Mat3f light, Random& random) {
  const cv::Scalar mean = cv::mean(light);
  const double gain = random.between(70, 135) * 3 / (mean[0] + mean[1] + mean[2] + 1);
  const auto tint = [&](float deviation) { return gain * std::exp(random.noise(deviation)); };
  cv::multiply(light, cv::Scalar{tint(0.08F), tint(0.03F), tint(0.08F)}, light);
  cv::GaussianBlur(light, light, {}, random.between(0.3F, 1));
  const float noise = random.log_between(0.7F, 5);
  const float haze = random.between(-8, 15);
  for (float& value : cv::Mat1f(light.reshape(1))) value += haze + random.noise(noise);
  return light;
}

}  // namespace

Photograph photograph(StreetScene scene, const sensors::Lens& lens, const cv::Affine3d& pose, Random& random) {
  const float withered = random.chance(0.7F) ? 0.1F : 0.8F;
  repaint(scene, withered, random);
  const std::array grounds = {any_leaf(random, withered), any_paving(random), any_paving(random), any_paving(random)};
  std::vector<Pattern> patterns;
  for (size_t i = 0; i < scene.things.size() + grounds.size(); ++i) patterns.emplace_back(random);
  const cv::Vec3f sun = cv::normalize(cv::Vec3f{random.noise(1), random.noise(1), random.between(0.4F, 1.5F)});
  const cv::Vec3f sunlight = cv::Vec3f(0.85F, 1, 1.1F) * (random.chance(0.4F) ? 0 : random.between(0.5F, 2.5F));
  const cv::Vec3f skylight(0.58F, 0.52F, 0.48F);
  const cv::Vec3f sky = from_hsv(210, random.between(0, 0.45F), 1) * random.between(0.8F, 2);

  const RayCaster caster(scene);
  const cv::Vec3f origin = pose.translation();
  const cv::Matx33f to_ray = pose.rotation() * lens.matrix().inv();
  cv::Mat3f light(lens.size, sky);
  cv::Mat1i things(lens.size, -1);
  for (int y = 0; y < light.rows; ++y) {
    for (int x = 0; x < light.cols; ++x) {
      const cv::Vec3f ray = cv::normalize(to_ray * cv::Vec3f(x, y, 1));
      const std::optional<StreetHit> hit = caster.cast(origin, ray);
      if (!hit) continue;
      things(y, x) = hit->instance;
      const cv::Vec3f point = origin + ray * hit->distance_m;
      const auto zone = static_cast<size_t>(hit->zone);
      const bool is_ground = hit->instance < 0;
      const cv::Vec3f paint = (is_ground ? grounds.at(zone) : cv::Vec3f(hit->colour)) *
                              patterns[is_ground ? zone : grounds.size() + hit->instance].at(point);
      const float facing = hit->normal.dot(sun);
      const bool is_lit =
          sunlight[0] > 0 && facing > 0 &&
          !(StreetGround::covers({point[0], point[1]}) && caster.cast(point + hit->normal * 0.05F, sun, 0, 30));
      light(y, x) = paint.mul(skylight * (1 + 0.4F * hit->normal[2]) + sunlight * (is_lit ? facing : 0));
    }
  }
  return {develop(light, random), things};
}

}  // namespace rsmap::simulator
