#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers correction_importers() { return {}; }

}  // namespace rsmap::sensors
