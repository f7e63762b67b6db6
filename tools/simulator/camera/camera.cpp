// The subcommand `camera`.

#include <fmt/format.h>
#include <fmt/os.h>

#include <fstream>

#include "camera/photograph.hpp"
#include "in_parallel.hpp"
#include "points/store.hpp"
#include "scenario.hpp"
#include "streets/street_cloud.hpp"
#include "text/poses.hpp"
#include "vision/cameras/observing.hpp"

namespace rsmap::simulator {
namespace {

/// A scan and an image of one moment, in the laser's frame.
struct StreetShot {
  sensors::Cloud cloud;
  /// Its pose is a little off, as a calibration is.
  sensors::CameraFrame frame;
  std::vector<sensors::Detection> detections;
};

StreetShot shoot(std::uint64_t seed) {
  const StreetScene scene = make_street_scene(seed);
  Random random(seed ^ 0xCA3E5A);
  const cv::Vec3f position = sensor_position(scene, 0);
  const float kind = random.between(0, 1);
  const Lidar lidar = kind < 0.4F   ? Lidar::dense()
                      : kind < 0.7F ? Lidar::even(32, -30.7F, 10.7F, 1400)
                                    : Lidar::even(16, -15, 15, 1800);
  StreetShot shot{cloud_of(scan_street(RayCaster(scene), lidar, position, 0, random))};
  sensors::move_cloud(shot.cloud, cv::Matx33d::eye(), cv::Point3f(-position));
  shot.cloud.sensor_m.emplace();

  const double focal_length_px = random.between(300, 480);
  const sensors::Lens lens{{640, 200}, focal_length_px, focal_length_px, 319.5, 95};
  const double yaw = random.noise(0.5F);
  const cv::Affine3d mount = sensors::planar_pose(0.3, 0.05, yaw, -0.1) * sensors::looking_ahead();
  const Photograph picture = photograph(scene, lens, mount.translate(position), random);
  const cv::Affine3d error(cv::Vec3d{random.noise(0.002F), random.noise(0.002F), random.noise(0.002F)});
  shot.frame = {
      .name = "street.png", .pose = mount * error, .lens = lens, .image = sensors::encode_image(picture.colours)};
  shot.detections = imitate_detector(scene, picture.things, random);
  return shot;
}

void add_shots(Database& database, std::uint64_t first_seed, int count) {
  make_in_parallel(first_seed, count, shoot, [&](std::uint64_t seed, StreetShot shot) {
    const std::int64_t map_id = sensors::add_cloud_map(database, fmt::format("camera {}", seed), "rsmap-simulate");
    sensors::store_cloud(database, map_id, shot.cloud);
    std::vector frames = {shot.frame};
    sensors::store_frames(database, map_id, frames);
    // Not everyone has a detector, so its silence must not count for much.
    if (seed % 3 == 0) shot.detections.clear();
    sensors::observe_map(database, map_id, frames, {shot.detections});
  });
}

void write_sample(const std::filesystem::path& folder, std::uint64_t seed) {
  const auto [cloud, frame, detections] = shoot(seed);
  auto points = fmt::output_file((folder / "street.xyz").string());
  for (size_t i = 0; i < cloud.points.size(); ++i) {
    const cv::Point3d at = cloud.position_m(i);
    points.print("{:.3f} {:.3f} {:.3f} {}\n", at.x, at.y, at.z, cloud.label_names[cloud.labels[i]]);
  }
  const Blob& png = std::get<Blob>(frame.image);
  std::ofstream(folder / frame.name, std::ios::binary) << std::string(png.begin(), png.end());
  fmt::output_file((folder / "calib.txt").string())
      .print("P2: {}\nTr_velo_to_cam: {}\n", fmt::join((frame.lens->matrix() * cv::Matx34d::eye()).val, " "),
             fmt::join(frame.pose->inv().matrix.get_minor<3, 4>(0, 0).val, " "));
  auto table = fmt::output_file((folder / "detections.csv").string());
  table.print("image,label,score,x1,y1,x2,y2\n");
  for (const auto& [label, score, box] : detections) {
    table.print("{},{},{:.2f},{:.1f},{:.1f},{:.1f},{:.1f}\n", frame.name, label, score, box.x, box.y, box.br().x,
                box.br().y);
  }
}

const Scenario camera("camera", "a lidar scan of a street, with a camera's image and a detector's boxes", write_sample,
                      add_shots);

}  // namespace
}  // namespace rsmap::simulator
