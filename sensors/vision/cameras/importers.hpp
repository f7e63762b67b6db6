#pragma once

#include <array>

#include "../../clouds/importers.hpp"

namespace rsmap::sensors {

inline constexpr auto image_extensions =
    std::to_array<std::string_view>({".png", ".jpg", ".jpeg", ".ppm", ".pgm", ".bmp", ".tif", ".tiff", ".webp"});

inline bool is_image(const std::filesystem::path& path) {
  return std::ranges::any_of(image_extensions, [&](std::string_view one) { return has_extension(path, one); });
}

inline bool is_darknet_or_onnx(const std::filesystem::path& path) {
  return has_extension(path, ".weights") || has_extension(path, ".cfg") || has_extension(path, ".onnx");
}

inline bool has_any_option(const Import& request, std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [&](const char* name) { return request.options.contains(name); });
}

inline bool only_adds(const Import& request) {
  return request.options.contains("append") && request.options.at("append") == Value(std::int64_t{1});
}

/// The folder of a recording's colour images: a subfolder with one of the usual names, or the folder itself.
inline std::filesystem::path colour_folder(const std::filesystem::path& folder) {
  for (const char* name : {"color", "colour", "rgb"}) {
    if (std::filesystem::is_directory(folder / name)) return folder / name;
  }
  return folder;
}

/// Whether the imported path is itself camera images, rather than a grid or a bag that they may come with.
inline bool imports_images(const Import& request) {
  const std::filesystem::path path = request.path;
  if (has_any_option(request, {"images", "image_topic"})) return false;
  if (std::filesystem::is_directory(path)) {
    const auto holds = [](const std::filesystem::path& folder, const auto& is_such) {
      return std::ranges::any_of(std::filesystem::directory_iterator(folder), is_such);
    };
    const auto is_other_sensor = [](const std::filesystem::path& file) {
      return std::ranges::any_of(std::array{"metadata.yaml", ".db3", ".mcap", ".bag", ".bin", ".pcd", ".ply"},
                                 [&](const char* ending) { return has_extension(file, ending); });
    };
    return holds(colour_folder(path), is_image) && (only_adds(request) || !holds(path, is_other_sensor));
  }
  if (!has_extension(path, ".png") && !has_extension(path, ".pgm"))
    return is_image(path) || has_extension(path, ".txt");
  // These two are grids, unless an option says otherwise.
  return has_any_option(request,
                        {"depth", "right", "calibration", "detector", "detections", "scene_model", "proposals"});
}

inline bool cameras_make_map(const Import& request) {
  if (only_adds(request)) return false;
  return imports_images(request) || (request.options.contains("depth_topic") && !request.options.contains("topic"));
}

inline bool imports_detector(const Import& request) {
  return is_darknet_or_onnx(request.path) &&
         std::ranges::none_of(request.options, [](const auto& option) { return option.first.starts_with("scene_"); });
}

inline Importers camera_importers() {
  using enum ImportOption::Type;
  using enum Importer::Role;
  Importer camera_map{.name = "camera_map",
                      .module = "vision",
                      .role = makes_map,
                      .extensions = {"/", ".txt"},
                      .options = cloud_options(),
                      .is_wanted = cameras_make_map};
  camera_map.options.push_back({"resolution", number, "Metres a pixel; a bare image needs it, and scans get 0.05"});
  camera_map.extensions.insert(camera_map.extensions.end(), image_extensions.begin(), image_extensions.end());
  Importer cameras{
      .name = "cameras",
      .module = "vision",
      .role = adds_to_map,
      .extensions = {".weights", ".cfg", ".onnx"},
      .options = {{"images", text, "A camera's image, a folder of them, or a list of lines: [time] image [pose]"},
                  {"depth", text, "Their depth images, likewise"},
                  {"depth_unit", number, "Metres for each step of a 16-bit depth image; 0.001 by default"},
                  {"right", text, "The right images of stereo pairs"},
                  {"image_topic", text, "A bag's Image or CompressedImage topic"},
                  {"depth_topic", text, "Its depth images' topic"},
                  {"image_interval", number, "The least seconds between the images taken from a bag; 0.5 by default"},
                  {"calibration", text, "The camera's calibration file, as KITTI or ROS write it"},
                  {"right_calibration", text, "The right camera's, if it has a file of its own"},
                  {"camera", number, "Which of a KITTI calibration's cameras; 2 by default"},
                  {"poses", text, "A file of poses, one a line"},
                  {"camera_mount", text, "Where the camera is on the robot or laser: x y z roll pitch yaw"},
                  {"first_pose", text,
                   "Where in the map the first image was taken, if the poses have another frame: x y yaw"},
                  {"laser_height", number, "The z of a 2D laser in the frame of the camera's poses"},
                  {"detector", text, "An ONNX or Darknet object detector, or its folder"},
                  {"detector_names", text, "Its classes, one a line; by default the .names file beside it"},
                  {"detector_size", number, "The side of its input in pixels, if the file leaves that open"},
                  {"detector_pixels", text, "What it takes: unit (the default), signed, imagenet, bytes, bgr or caffe"},
                  {"detector_threshold", number, "The least score to keep; 0.2 by default"},
                  {"detections", text, "Detections made elsewhere: a CSV file, or KITTI's labels"}},
      .is_wanted = [](const Import& request) {
        return has_any_option(request, {"images", "image_topic", "depth_topic"}) || imports_images(request) ||
               imports_detector(request);
      }};
  return {camera_map,
          {.name = "carmen_map", .role = makes_map, .extensions = {".cmf", ".cmf.gz"}},
          cameras,
          {.name = "listed_objects",
           .module = "vision",
           .role = adds_to_map,
           .extensions = {".tag", ".objects.csv"},
           .options = {{"objects", text, "A list of objects to add: a CSV file with type, x and y, or a .tag file"}}}};
}

}  // namespace rsmap::sensors
