#pragma once

#include "../categories/importers.hpp"
#include "../clouds/importers.hpp"
#include "../formats.hpp"
#include "../landmarks/importers.hpp"
#include "../scans/importers.hpp"
#include "../streets/importers.hpp"
#include "../tracking/importers.hpp"
#include "../vision/cameras/importers.hpp"
#include "../vision/scenes/importers.hpp"

namespace rsmap::sensors {

/// Importers that share a heading in the command's help.
struct ImporterFamily {
  std::string_view title;
  Importers importers;
};

/// In the order in which they are asked, and run.
inline std::vector<ImporterFamily> importer_families() {
  return {{"Tracking", tracking_importers()},
          {"Cameras and detectors", camera_importers()},
          {"Point clouds", cloud_importers()},
          {"Grids, laser logs and bags", recording_importers()},
          {"Grids, laser logs and bags", wall_importers()},
          {"Streets", street_importers()},
          {"Scenes and categories", scene_importers()},
          {"Scenes and categories", category_importers()},
          {"Landmarks", landmark_importers()}};
}

inline Importers all_importers() {
  Importers all;
  for (const ImporterFamily& family : importer_families())
    all.insert(all.end(), family.importers.begin(), family.importers.end());
  return all;
}

/// Each option once, with its heading. Of the importers that share one, the last is the most general, and describes it.
inline std::vector<std::pair<ImportOption, std::string_view>> all_import_options() {
  std::vector<std::pair<ImportOption, std::string_view>> options;
  for (const ImporterFamily& family : importer_families()) {
    for (const Importer& importer : family.importers) {
      for (const ImportOption& option : importer.options) {
        std::erase_if(options, [&](const auto& earlier) { return earlier.first.name == option.name; });
        options.emplace_back(option, family.title);
      }
    }
  }
  std::stable_partition(options.begin(), options.end(),
                        [](const auto& option) { return option.second.starts_with("Grids"); });
  return options;
}

/// What IMPORT must know of the sensors before it calls `read`.
inline Reader describe_reader(decltype(Reader::read) read) {
  Reader reader{{}, {"replace", "append"}, std::move(read)};
  for (const auto& option : all_import_options()) reader.options.emplace_back(option.first.name);
  for (const Importer& importer : all_importers()) {
    for (const std::string& extension : importer.extensions) {
      if (std::ranges::count(reader.extensions, extension) == 0) reader.extensions.push_back(extension);
    }
  }
  return reader;
}

}  // namespace rsmap::sensors
