#pragma once

#include "../../import/importer.hpp"

namespace rsmap::sensors {

inline Importers camera_importers() { return {}; }

}  // namespace rsmap::sensors
