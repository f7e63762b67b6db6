#include <fmt/core.h>

#include "logs/frames.hpp"
#include "vision/cameras/frame_sources.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;
using Poses = std::vector<std::optional<ListedPose>>;

bool has_any(const Poses& poses) { return std::ranges::any_of(poses, &std::optional<ListedPose>::has_value); }

/// By time if both have times, and otherwise in order.
Poses poses_for(const std::vector<ImageFile>& images, const std::vector<ListedPose>& listed,
                const std::string& source) {
  const bool are_timed = std::ranges::all_of(images, [](const ImageFile& image) { return image.time_ns.has_value(); });
  if (!are_timed || listed.empty() || !listed[0].time_ns) {
    if (listed.size() == images.size()) return {listed.begin(), listed.end()};
    throw Error(fmt::format("{} has {} poses for {} images; give one for each, or give times to both", source,
                            listed.size(), images.size()));
  }
  FrameLink path;
  for (const ListedPose& one : listed) {
    path.add({*one.time_ns, "map", "camera", one.pose.translation(), cv::Quatd::createFromRotMat(one.pose.rotation())},
             false);
  }
  path.sort();
  Poses poses;
  for (const ImageFile& image : images) {
    const std::optional<cv::Affine3d> pose = path.at(*image.time_ns);
    poses.push_back(pose ? std::optional(ListedPose{*pose, listed[0].form}) : std::nullopt);
  }
  if (!has_any(poses)) throw Error(fmt::format("{} has no pose at the time of any image", source));
  return poses;
}

/// From their list, or from a file for each.
Poses own_poses(const std::vector<ImageFile>& images, const fs::path& folder, ImportJob& job) {
  Poses poses;
  for (const ImageFile& image : images) {
    poses.push_back(image.pose);
    const std::string stem = frame_stem(image.path);
    for (const fs::path& file : {image.path.parent_path() / (stem + ".pose.txt"), folder / "pose" / (stem + ".txt")}) {
      if (poses.back() || !fs::is_regular_file(file)) continue;
      const std::vector<ListedPose> found = read_poses(job.files.emplace_back(file));
      if (found.size() > 1) throw Error(fmt::format("{} must hold one pose", file.string()));
      if (!found.empty()) poses.back() = found[0];
    }
  }
  return poses;
}

std::vector<ListedPose> laser_poses(const ImportJob& job) {
  std::vector<ListedPose> poses;
  for (const auto& [time_ns, x, y, yaw] : job.database.query<std::int64_t, double, double, double>(
           "SELECT time_ns, x, y, yaw FROM scan_pose WHERE map_id = ? AND time_ns NOTNULL", job.map_id)) {
    poses.push_back({planar_pose(x, y, yaw), ListedPose::Form::planar, time_ns});
  }
  return poses;
}

/// Empty if there is none.
fs::path pose_file(const fs::path& folder, const ImportJob& job) {
  if (!job.text("poses").empty()) return job.text("poses");
  for (const fs::path& file :
       {folder / "groundtruth.txt", folder / "poses.txt", fs::path(job.request.path) / "poses.txt"}) {
    if (file.has_parent_path() && fs::is_regular_file(file)) return file;
  }
  return {};
}

}  // namespace

std::optional<cv::Affine3d> mount_option(const ImportJob& job) {
  const std::string text = job.text("camera_mount");
  return text.empty() ? std::nullopt : std::optional(parse_mount({text, "camera_mount"}));
}

void pose_frames(std::vector<CameraFrame>& frames, const std::vector<ImageFile>& images,
                 const std::optional<Calibration>& calibration, const fs::path& folder, ImportJob& job) {
  using enum ListedPose::Form;
  std::optional<cv::Affine3d> mount = mount_option(job);
  if (!mount && calibration) mount = calibration->mount;

  Poses poses = job.text("poses").empty() ? own_poses(images, folder, job) : Poses();
  if (const fs::path file = pose_file(folder, job); !has_any(poses) && !file.empty()) {
    poses = poses_for(images, read_poses(job.files.emplace_back(file)), file);
  }
  if (!has_any(poses) && mount) {
    const std::vector<ListedPose> laser = laser_poses(job);
    poses = laser.empty() ? Poses(images.size(), ListedPose{cv::Affine3d::Identity(), four_rows})
                          : poses_for(images, laser, "the map's laser");
  }

  for (size_t i = 0; i < frames.size(); ++i) {
    if (!poses[i]) continue;
    cv::Affine3d pose = poses[i]->pose;
    if (poses[i]->form == three_rows && calibration && calibration->reference_mount) {
      pose = *calibration->reference_mount * pose * calibration->reference_mount->inv();
    }
    frames[i].pose = pose * mount.value_or(poses[i]->form == planar ? looking_ahead() : cv::Affine3d::Identity());
    if (!frames[i].time_ns) frames[i].time_ns = poses[i]->time_ns;
  }
}

}  // namespace rsmap::sensors
