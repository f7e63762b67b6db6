#include <fmt/os.h>

#include <fstream>
#include <rsmap/error.hpp>

#include "scenario.hpp"
#include "streets/lidar.hpp"

namespace rsmap::simulator {
namespace {

/// A second's drive down a street with traffic, as KITTI's files, and the true motion of its cars and people.
void write_drive(const std::filesystem::path& folder, std::uint64_t seed) {
  constexpr int frames = 10;
  constexpr float interval_s = 0.1F;
  constexpr float speed = 6;
  const StreetScene scene = make_street_scene(seed, {.crossing = true});
  const RayCaster caster(scene);
  const Lidar lidar = Lidar::even(40, -24, 3, 1000);
  Random random(seed);
  std::filesystem::create_directories(folder / "velodyne");
  auto poses = fmt::output_file((folder / "poses.txt").string());
  auto times = fmt::output_file((folder / "times.txt").string());
  for (int frame = 0; frame < frames; ++frame) {
    const float time_s = frame * interval_s;
    const cv::Vec3f position = sensor_position(scene, speed * time_s - 15);
    poses.print("1 0 0 {} 0 1 0 {} 0 0 1 {}\n", position[0], position[1], position[2]);
    times.print("{:.3f}\n", time_s);
    std::ofstream scan(folder / fmt::format("velodyne/{:06}.bin", frame), std::ios::binary);
    for (const LidarReturn& echo : scan_street(caster, lidar, position, time_s, random)) {
      const cv::Vec3f point = echo.point - position;
      const cv::Vec4f record(point[0], point[1], point[2], 0);
      scan.write(reinterpret_cast<const char*>(record.val), sizeof record);
    }
    if (!scan.flush()) throw Error(fmt::format("cannot write into {}", folder.string()));
  }
  auto truth = fmt::output_file((folder / "true_things.csv").string());
  truth.print("type,x,y,vx,vy\n");
  for (const StreetThing& thing : scene.things) {
    truth.print("{},{},{},{},{}\n", name_of(thing.type), thing.position.x, thing.position.y, thing.velocity_m_s[0],
                thing.velocity_m_s[1]);
  }
}

const Scenario drive("drive", "a folder of lidar scans from a car in traffic", write_drive, nullptr);

}  // namespace
}  // namespace rsmap::simulator
