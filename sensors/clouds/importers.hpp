#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers cloud_importers() { return {}; }

}  // namespace rsmap::sensors
