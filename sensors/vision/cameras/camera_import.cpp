#include <fmt/core.h>

#include "grid/read.hpp"
#include "points/import.hpp"
#include "points/store.hpp"
#include "scans/beam_tally.hpp"
#include "store/schema.hpp"
#include "store/store.hpp"
#include "vision/cameras/depth_points.hpp"
#include "vision/cameras/frame_sources.hpp"
#include "vision/cameras/importers.hpp"
#include "vision/cameras/levelling.hpp"
#include "vision/cameras/observing.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;
using Frames = std::vector<CameraFrame>;

Frames with_placed_depth(Frames frames) {
  std::erase_if(frames, [](const CameraFrame& frame) { return !frame.depth || !frame.pose || !frame.lens; });
  return frames;
}

void move_frames(Frames& frames, const cv::Affine3d& motion) {
  for (CameraFrame& frame : frames) {
    if (frame.pose) frame.pose = motion * *frame.pose;
  }
}

/// The poses of visual odometry are mostly in the first camera's axes, where z is not up.
void level(Frames& frames) {
  const Frames deep = with_placed_depth(frames);
  if (deep.empty()) return;
  if (const std::optional<cv::Matx33d> turn = levelling_turn(deep)) move_frames(frames, *turn);
}

void move_to_first_pose(Frames& frames, const std::string& option) {
  const std::vector<double> wanted = TextLine{option, "first_pose"}.numbers();
  if (wanted.size() != 3) throw Error("first_pose is three numbers: x y yaw");
  level(frames);
  const auto first = std::ranges::find_if(frames, [](const CameraFrame& frame) { return frame.pose.has_value(); });
  if (first == frames.end()) throw Error("first_pose needs the poses of the images");
  const cv::Matx44d now = first->pose->matrix;
  move_frames(frames, planar_pose(wanted[0], wanted[1], wanted[2]) *
                          planar_pose(now(0, 3), now(1, 3), std::atan2(now(1, 2), now(0, 2))).inv());
}

Footage read_footage(ImportJob& job) {
  const bool is_bag = has_any_option(job.request, {"image_topic", "depth_topic"});
  Footage footage = is_bag ? footage_of_bag(job) : footage_of_files(job);
  Frames& frames = footage.frames;
  const bool makes_own_map = cameras_make_map(job.request);
  const std::string first_pose = job.text("first_pose");
  const auto lost = std::ranges::count_if(frames, [](const CameraFrame& frame) { return !frame.pose; });
  const bool has_depth = std::ranges::any_of(frames, [](const CameraFrame& frame) { return frame.depth.has_value(); });
  if (frames.size() == 1 && lost == 1 && (!first_pose.empty() || (makes_own_map && has_depth))) {
    frames[0].pose = looking_ahead();
  } else if (lost == std::ssize(frames) && (has_depth || (!makes_own_map && frames[0].lens))) {
    throw Error(
        "nothing tells where the images were taken: give the option poses, or camera_mount for a camera that is "
        "fixed to the laser");
  } else if (lost > 0 && (lost < std::ssize(frames) || !makes_own_map)) {
    job.database.warn(
        fmt::format("{} of the {} images have no pose, so they add nothing to the map", lost, frames.size()));
  }
  if (!first_pose.empty()) move_to_first_pose(frames, first_pose);
  if (first_pose.empty() && makes_own_map) level(frames);
  return footage;
}

/// A cloud, and indoors a grid too, whose places the objects can lie in.
void store_depth_map(ImportJob& job, const Frames& frames) {
  const cv::Mat1f depth_m = frames[0].read_depth_m();
  const bool sees_far = 2 * cv::countNonZero(depth_m > 8) > cv::countNonZero(depth_m);
  job.request.options.try_emplace("setting", sees_far ? "outdoor" : "indoor");
  const bool is_indoor = job.text("setting") == "indoor";
  const DepthSurvey survey = survey_depth(frames, (is_indoor ? indoor_voxel_m : outdoor_voxel_m) / 4);
  if (survey.cloud.points.empty())
    throw Error(fmt::format("the depth images of {} hold no readings", job.request.path));
  if (is_indoor && !survey.scans.empty()) {
    OccupancyGrid wanted;
    settle_resolution(wanted, job.request.path, job.number("resolution"), [](const std::string&) {});
    job.map_id = store_grid(job.database, job.request.name, fs::canonical(job.request.path),
                            grid_of_scans(survey.scans, wanted.resolution_m));
  }
  const double voxel_m = start_cloud_map(job);
  store_cloud(job.database, job.map_id, survey.cloud, voxel_m);
}

void make_camera_map(ImportJob& job) {
  Footage footage = read_footage(job);
  const Frames deep = with_placed_depth(footage.frames);
  if (deep.empty()) {
    job.map_id = add_map(job.database, job.request.name, fs::canonical(job.request.path));
  } else {
    store_depth_map(job, deep);
  }
  if (!footage.fixed_frame.empty()) {
    job.database.execute("UPDATE map SET frame = ? WHERE id = ?", footage.fixed_frame, job.map_id);
  }
  store_frames(job.database, job.map_id, footage.frames);
}

FrameDetections detections_in(const Frames& frames, ImportJob& job) {
  const std::string network = imports_detector(job.request) ? job.request.path : job.text("detector");
  FrameDetections found = network.empty() ? FrameDetections(frames.size()) : run_detector(network, frames, job);
  if (job.text("detections").empty()) return found;
  const FrameDetections listed = read_detections(job.text("detections"), frames, job);
  for (size_t i = 0; i < frames.size(); ++i) std::ranges::copy(listed[i], std::back_inserter(found[i]));
  return found;
}

void add_cameras(ImportJob& job) {
  const bool only_detects = imports_detector(job.request) && !job.request.options.contains("images");
  Footage footage;
  if (only_detects || cameras_make_map(job.request)) {
    footage.frames = load_frames(job.database, job.map_id);
    if (footage.frames.empty()) throw Error(fmt::format("the map {} has no images to detect in", job.request.name));
  } else {
    footage = read_footage(job);
    store_frames(job.database, job.map_id, footage.frames);
  }
  const FrameDetections detections = detections_in(footage.frames, job);
  observe_map(job.database, job.map_id, footage.frames, detections,
              {job.number("laser_height").value_or(footage.laser_z), !only_detects});
  if (!footage.frames[0].lens && footage.frames[0].pose && has_any_option(job.request, {"detector", "detections"})) {
    job.database.warn("without the option calibration, the detections cannot be placed in the map");
  }
}

const ImportFunction registered_map("camera_map", make_camera_map);
const ImportFunction registered_cameras("cameras", add_cameras);

}  // namespace
}  // namespace rsmap::sensors
