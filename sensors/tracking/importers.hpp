#pragma once

#include "../clouds/importers.hpp"
#include "../formats.hpp"
#include "../vision/scenes/importers.hpp"

namespace rsmap::sensors {

/// The cloud files of a folder, or of its subfolder as KITTI names it. They are sorted so that 9 comes before 10.
inline std::vector<std::filesystem::path> scan_files(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const char* inner : {"velodyne", "velodyne_points/data", ""}) {
    if (!files.empty() || !std::filesystem::is_directory(folder / inner)) continue;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder / inner)) {
      const auto ends_so = [&](std::string_view extension) { return has_extension(file, extension); };
      if (std::ranges::any_of(cloud_extensions, ends_so) && !file.filename().native().starts_with('.')) {
        files.push_back(file);
      }
    }
  }
  std::ranges::sort(files, {}, [](const auto& file) { return std::pair(file.native().size(), file); });
  return files;
}

inline bool is_folder_of_scans(const Import& request) {
  const std::filesystem::path folder = request.path;
  return !scan_files(folder).empty() && !std::filesystem::exists(folder / "metadata.yaml");
}

inline Importers tracking_importers() {
  using enum ImportOption::Type;
  using enum Importer::Role;
  Importer sequence{"cloud_sequence", "", makes_map, {"/"}, cloud_options(), is_folder_of_scans};
  sequence.options.insert(sequence.options.end(),
                          {{"columns", text, "What a .xyz or .bin file holds, as in: x,y,z,intensity,_,label"},
                           {"poses", text, "A file of poses, one a line"},
                           {"times", text, "A file with the time of each scan of a folder, one a line"},
                           {"calibration", text, "A calibration file, as KITTI or ROS write it"}});
  // It claims no extension, because IMPORT reads such a file into a table.
  const auto is_table = [](const Import& request) {
    return (has_extension(request.path, ".csv") || has_extension(request.path, ".tsv")) &&
           !has_extension(request.path, ".objects.csv") && !has_extension(request.path, scene_table_extension);
  };
  const auto may_hold_frames = [](const Import& request) {
    return extension_of(request.path) && !request.options.contains("append");
  };
  return {sequence,
          {.name = "sightings", .role = makes_map, .is_wanted = is_table},
          {.name = "cloud_fates", .role = adds_to_map, .is_wanted = may_hold_frames},
          {.name = "people",
           .role = adds_to_map,
           .options = {{"people", flag, "Find and track the people in a log's or bag's laser scans"}}}};
}

}  // namespace rsmap::sensors
