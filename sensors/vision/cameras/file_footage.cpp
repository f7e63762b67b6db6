#include <fmt/core.h>

#include <regex>

#include "vision/cameras/frame_sources.hpp"
#include "vision/cameras/importers.hpp"
#include "vision/cameras/network.hpp"
#include "vision/cameras/stereo.hpp"

namespace rsmap::sensors {
namespace {

namespace fs = std::filesystem;

/// Empty if a recording's folder has none.
fs::path calibration_in(const fs::path& folder) {
  static const std::regex usual("intrinsic|calib|camera_info|^ost\\.", std::regex::icase);
  std::vector<fs::path> found = files_ending(folder, {".txt", ".yaml", ".yml", ".ini"});
  std::erase_if(found, [](const fs::path& file) { return !std::regex_search(file.filename().string(), usual); });
  if (found.size() > 1) {
    throw Error(fmt::format("{} holds several calibrations: name one with the option calibration", folder.string()));
  }
  return found.empty() ? fs::path() : found[0];
}

fs::path depth_in(const fs::path& folder) {
  if (fs::is_directory(folder / "depth")) return folder / "depth";
  const auto images = files_ending(folder, {image_extensions.begin(), image_extensions.end()});
  return std::ranges::any_of(images, is_depth_image) ? folder : fs::path();
}

/// KITTI names a folder after its camera.
std::optional<int> camera_number(const ImportJob& job, const fs::path& image) {
  if (const std::optional<double> number = job.number("camera")) return cv::saturate_cast<int>(*number);
  static const std::regex kitti_folder(".*/image_0?([0-3])/(data/)?[^/]*");
  const std::string path = fs::absolute(image);
  std::smatch match;
  return std::regex_match(path, match, kitti_folder) ? std::optional(std::stoi(match[1])) : std::nullopt;
}

/// Calls `add` for each frame that has a partner in `source`.
template <class Add>
void pair_frames(const std::vector<ImageFile>& images, const fs::path& source, bool is_depth, ImportJob& job,
                 const Add& add) {
  const auto partners = partners_of(images, list_images(source, is_depth));
  for (size_t i = 0; i < images.size(); ++i) {
    if (partners[i]) add(i, job.files.emplace_back(*partners[i]));
  }
  if (const auto alone = std::ranges::count(partners, std::optional<fs::path>()); alone > 0) {
    job.database.warn(fmt::format("{} of the {} images have no partner in {}", alone, images.size(), source.string()));
  }
}

}  // namespace

double depth_unit_m(const ImportJob& job, double otherwise) {
  const double unit_m = job.number("depth_unit").value_or(otherwise);
  if (!(unit_m > 0 && unit_m <= 0.1))
    throw Error("depth_unit is the metres in one step, such as 0.001 for millimetres");
  return unit_m;
}

Footage footage_of_files(ImportJob& job) {
  const fs::path source = imports_images(job.request) ? job.request.path : job.text("images");
  const fs::path folder = fs::is_directory(source) ? source : fs::path();
  const auto option_or_found = [&](const std::string& option, fs::path (*find)(const fs::path&)) {
    return !job.text(option).empty() || folder.empty() ? fs::path(job.text(option)) : find(folder);
  };
  const std::vector<ImageFile> images = list_images(folder.empty() ? source : colour_folder(folder));
  const fs::path calibration_file = option_or_found("calibration", calibration_in);
  const fs::path right = job.text("right");
  const fs::path depth = right.empty() ? option_or_found("depth", depth_in) : fs::path();
  if (!right.empty() && !job.text("depth").empty()) throw Error("give depth images or right images, not both");
  if (calibration_file.empty() && !(depth.empty() && right.empty())) {
    throw Error(fmt::format("the depth of {} needs the option calibration: a file of the camera's", source.string()));
  }

  job.files.push_back(source);
  const std::optional<int> camera = camera_number(job, images[0].path);
  std::optional<Calibration> calibration;
  if (!calibration_file.empty()) {
    calibration = read_calibration(calibration_file, camera);
    std::ranges::copy(calibration->files, std::back_inserter(job.files));
  }
  // The recordings of TUM's benchmark count depth in fifths of a millimetre.
  const bool is_tum = !folder.empty() && fs::exists(folder / "rgb.txt") && fs::exists(folder / "groundtruth.txt");
  std::vector<CameraFrame> frames;
  for (const ImageFile& image : images) {
    CameraFrame& frame = frames.emplace_back(CameraFrame{.name = image.path.filename(),
                                                         .time_ns = image.time_ns,
                                                         .image = job.files.emplace_back(image.path),
                                                         .depth_unit_m = depth_unit_m(job, is_tum ? 0.0002 : 0.001)});
    if (!calibration) continue;
    if (calibration->lens.size.empty()) calibration->lens.size = frame.read_colours().size();
    frame.lens = calibration->lens;
  }
  pose_frames(frames, images, calibration, folder, job);

  if (!depth.empty())
    pair_frames(images, depth, true, job, [&](size_t i, const fs::path& file) { frames[i].depth = file; });
  if (!right.empty()) {
    const fs::path own_file = job.text("right_calibration");
    const Calibration right_camera = own_file.empty() ? read_right_calibration(calibration_file, camera)
                                                      : read_calibration(job.files.emplace_back(own_file));
    pair_frames(images, right, false, job,
                [&](size_t i, const fs::path& file) { add_stereo_depth(frames[i], file, *calibration, right_camera); });
  }
  return {std::move(frames)};
}

}  // namespace rsmap::sensors
