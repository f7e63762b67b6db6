#pragma once

#include "../../import/importer.hpp"

namespace rsmap::sensors {

inline Importers scene_importers() { return {}; }

}  // namespace rsmap::sensors
