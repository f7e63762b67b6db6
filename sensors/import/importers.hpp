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

/// In the order in which they are asked, and run.
inline Importers all_importers() {
  Importers all;
  for (const Importers& some :
       {tracking_importers(), camera_importers(), cloud_importers(), recording_importers(), wall_importers(),
        street_importers(), scene_importers(), landmark_importers(), category_importers()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

/// Each option once, as the first importer that has it describes it.
inline std::vector<ImportOption> all_import_options() {
  std::vector<ImportOption> options;
  for (const Importer& importer : all_importers()) {
    for (const ImportOption& option : importer.options) {
      if (std::ranges::find(options, option.name, &ImportOption::name) == options.end()) options.push_back(option);
    }
  }
  return options;
}

/// What IMPORT must know of the sensors before it calls `read`.
inline Reader describe_reader(decltype(Reader::read) read) {
  Reader reader{{}, {"replace", "add"}, std::move(read)};
  for (const ImportOption& option : all_import_options()) reader.options.emplace_back(option.name);
  for (const Importer& importer : all_importers()) {
    for (const std::string& extension : importer.extensions) {
      if (std::ranges::count(reader.extensions, extension) == 0) reader.extensions.push_back(extension);
    }
  }
  return reader;
}

}  // namespace rsmap::sensors
