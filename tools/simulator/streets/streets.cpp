// The subcommand `streets`.

#include <fmt/format.h>
#include <fmt/os.h>

#include <numbers>
#include <opencv2/core/affine.hpp>

#include "in_parallel.hpp"
#include "points/store.hpp"
#include "scenario.hpp"
#include "streets/street_cloud.hpp"

namespace rsmap::simulator {
namespace {

/// A street as one of several kinds of survey records it, in a frame that is turned and not quite level.
sensors::Cloud survey(std::uint64_t seed) {
  const StreetScene scene = make_street_scene(seed);
  const RayCaster caster(scene);
  Random random(~seed);
  const float kind = random.between(0, 1);
  const bool is_accumulated = kind > 0.85F;
  Lidar lidar = kind < 0.6F    ? Lidar::dense()
                : kind < 0.68F ? Lidar::even(64, -22.5F, 22.5F, 1024)
                : kind < 0.78F ? Lidar::even(32, -30.7F, 10.7F, 1400)
                : kind < 0.85F ? Lidar::even(16, -15, 15, 1800)
                               : Lidar::even(24, -35, 40, 500);
  lidar.range_m = is_accumulated ? random.between(18, 30) : random.between(40, 80);
  lidar.noise_m = random.between(0.006F, 0.035F);
  lidar.beam_bias_m = random.between(0.005F, 0.06F);
  const float height_m = random.chance(0.75F) ? random.between(1.6F, 2.1F) : random.between(0.7F, 2.6F);
  const auto wobble = [&](float deviation) {
    return cv::Affine3f(cv::Vec3f{random.noise(deviation), random.noise(deviation), 0}).rotation();
  };

  std::vector<LidarReturn> returns;
  for (int sweep = 0; sweep < (is_accumulated ? 10 : 1); ++sweep) {
    const cv::Vec3f position = sensor_position(scene, 1.5F * sweep, height_m);
    const auto more = scan_street(caster, lidar, position, 0, random, wobble(is_accumulated ? 0.05F : 0.01F));
    returns.insert(returns.end(), more.begin(), more.end());
  }
  sensors::Cloud cloud = cloud_of(returns);
  if (!is_accumulated && random.chance(0.7F)) cloud.sensor_m = cv::Point3f(sensor_position(scene, 0, height_m));
  const float yaw = random.between(0, 2 * std::numbers::pi_v<float>);
  sensors::move_cloud(cloud, wobble(0.01F) * cv::Affine3f(cv::Vec3f(0, 0, yaw)).rotation(), {});
  return cloud;
}

void add_streets(Database& database, std::uint64_t first_seed, int count) {
  make_in_parallel(first_seed, count, survey, [&](std::uint64_t seed, const sensors::Cloud& cloud) {
    sensors::store_cloud(database, sensors::add_cloud_map(database, fmt::format("street {}", seed), "rsmap-simulate"),
                         cloud);
  });
}

/// Writes one scan from the origin, with its true labels, and the streets' middle lines in the same frame.
void write_sample(const std::filesystem::path& folder, std::uint64_t seed) {
  const StreetScene scene = make_street_scene(seed);
  Random random(~seed);
  const cv::Vec3f position = sensor_position(scene, 0);
  auto cloud = fmt::output_file((folder / "street.xyz").string());
  for (const LidarReturn& one : scan_street(RayCaster(scene), Lidar::dense(), position, 0, random)) {
    cloud.print("{:.3f} {}\n", fmt::join((one.point - position).val, " "), segment_type_of(one.hit));
  }
  std::vector<std::string> features;
  for (const StreetLine& street : scene.streets) {
    std::vector<std::string> positions;
    for (int step = 0; step <= 20; ++step) {
      const cv::Point2f at = street.at(std::lerp(street.from_m, street.to_m, step / 20.F));
      positions.push_back(fmt::format("[{:.2f},{:.2f}]", at.x - position[0], at.y - position[1]));
    }
    features.push_back(fmt::format(R"({{"type":"Feature","properties":{{"name":"{} Street","width":{:.1f}}},)"
                                   R"("geometry":{{"type":"LineString","coordinates":[{}]}}}})",
                                   static_cast<char>('A' + features.size()), street.width_m,
                                   fmt::join(positions, ",")));
  }
  fmt::output_file((folder / "streets.geojson").string())
      .print("{{\"type\":\"FeatureCollection\",\"frame\":\"map\",\"features\":[\n{}\n]}}\n",
             fmt::join(features, ",\n"));
}

const Scenario streets("streets", "lidar scans of streets, with cars, people, trees and houses", write_sample,
                       add_streets);

}  // namespace
}  // namespace rsmap::simulator
