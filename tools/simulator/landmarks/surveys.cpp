#include "landmarks/yard.hpp"
#include "random.hpp"
#include "streets/ray_caster.hpp"
#include "voronoi/raster.hpp"

namespace rsmap::simulator {
namespace {

struct DepthCamera {
  explicit DepthCamera(Random& random)
      : height_m(random.between(0.5F, 1.1F)),
        half_width(random.between(0.7F, 1)),
        noise_at_1m(random.between(0.001F, 0.002F)) {
    const float exposure = random.log_between(0.75F, 1.3F);
    for (float& gain : gains.val) gain = exposure * random.between(0.95F, 1.05F);
    const cv::Point2f towards = sensors::direction(random.between(0, 7));
    sun = cv::normalize(cv::Vec3f(towards.x, towards.y, 1));
  }

  /// In the yard's frame.
  sensors::Cloud look(const RayCaster& caster, cv::Point2f from, float heading, float range_m, Random& random) const {
    constexpr int width = 128;
    constexpr int height = 72;
    sensors::Cloud cloud;
    const cv::Vec3f origin(from.x, from.y, height_m);
    const cv::Point2f ahead = sensors::direction(heading);
    // It is tilted to see the ground from about 1 m on.
    const cv::Point2f tilt = sensors::direction(std::atan2(0.4F - height_m, 1.6F));
    for (int row = 0; row < height; ++row) {
      for (int column = 0; column < width; ++column) {
        const cv::Point2f offset = cv::Point2f(width - 2.F * column, height - 2.F * row) * half_width / width;
        const cv::Point2f level = ahead * (tilt.x - offset.y * tilt.y) + sensors::perpendicular(ahead) * offset.x;
        const cv::Vec3f ray = cv::normalize(cv::Vec3f(level.x, level.y, tilt.y + offset.y * tilt.x));
        const std::optional<StreetHit> hit = caster.cast(origin, ray, 0, range_m);
        if (!hit) continue;
        cloud.points.emplace_back(origin + ray * hit->distance_m * (1 + random.noise(noise_at_1m * hit->distance_m)));
        const float light = 0.65F + 0.45F * std::max(hit->normal.dot(sun), 0.F);
        cv::Vec3f colour = cv::Vec3f(hit->colour[2], hit->colour[1], hit->colour[0]).mul(gains) * light;
        for (float& channel : colour.val) channel += random.noise(4);
        cloud.colours.emplace_back(colour);
      }
    }
    cloud.sensor_m = cv::Vec3d(origin);
    return cloud;
  }

  float height_m;
  /// The tangent of half its field of view.
  float half_width;
  float noise_at_1m;
  cv::Vec3f gains;
  cv::Vec3f sun;
};

/// A robot with a camera and a map frame of its own.
class Surveyor {
 public:
  Surveyor(const StreetScene& yard, int robot, std::uint64_t seed)
      : random_(3 * seed + robot + 1'000'003), caster_(yard), camera_(random_) {
    const cv::Point2f start = random_.inside({-10, -10, 20, 20});
    survey_.frame = {start.x, start.y, random_.between(-3.14F, 3.14F)};
  }

  /// It knows its own pose to about 2 cm and 0.3 degrees.
  void look(cv::Point2f from, float heading, float range_m) {
    sensors::Cloud cloud = camera_.look(caster_, from, heading, range_m, random_);
    const cv::Point3d sensor = *cloud.sensor_m;
    const cv::Point2d offset(sensor.x - survey_.frame[0], sensor.y - survey_.frame[1]);
    const cv::Point2d axis = sensors::direction(survey_.frame[2]);
    cv::Point3d believed(offset.dot(axis), axis.cross(offset), sensor.z);
    believed += cv::Point3d{random_.noise(0.02F), random_.noise(0.02F), 0};
    const cv::Point2d turn = sensors::direction(random_.noise(0.005F) - survey_.frame[2]);
    const cv::Matx33d rotation(turn.x, -turn.y, 0, turn.y, turn.x, 0, 0, 0, 1);
    sensors::move_cloud(cloud, rotation, believed - rotation * sensor);
    survey_.clouds.push_back(std::move(cloud));
  }

  Random& random() { return random_; }
  RobotSurvey finish() { return std::move(survey_); }

 private:
  Random random_;
  RayCaster caster_;
  DepthCamera camera_;
  RobotSurvey survey_;
};

}  // namespace

RobotSurvey drive_through(const StreetScene& yard, int robot, std::uint64_t seed) {
  Surveyor surveyor(yard, robot, seed);
  const float first = robot == 0 ? 0.5F : 1.5F;
  const std::array corners{on_lattice(first, first), on_lattice(first + 3, first), on_lattice(first + 3, first + 2),
                           on_lattice(first, first + 2)};
  for (size_t leg = 0; leg < corners.size(); ++leg) {
    const cv::Point2f way = corners.at((leg + 1) % corners.size()) - corners.at(leg);
    const int frames = cvRound(sensors::length(way) / 0.9F);
    for (int frame = 0; frame < frames; ++frame) {
      const float pan = (frame % 2 == 0 ? 1.F : -1.F) * surveyor.random().between(0.5F, 1.3F);
      surveyor.look(corners.at(leg) + way * frame / frames, std::atan2(way.y, way.x) + pan, 5);
    }
  }
  return surveyor.finish();
}

RobotSurvey visit_stacks(const StreetScene& yard, int robot, std::uint64_t seed) {
  Surveyor surveyor(yard, robot, seed);
  Random shared(seed + 77);
  for (const StreetThing& stack : yard.things) {
    const float unseen = shared.between(0, 7);
    for (const float degrees : robot == 0 ? std::vector{45.F, 135.F, 225.F, 315.F} : std::vector{0.F}) {
      const float heading = unseen + degrees * static_cast<float>(CV_PI / 180);
      surveyor.look(stack.position - sensors::direction(heading) * surveyor.random().between(1.5F, 1.8F), heading,
                    2.6F);
    }
  }
  return surveyor.finish();
}

}  // namespace rsmap::simulator
