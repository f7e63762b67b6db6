#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers tracking_importers() { return {}; }

}  // namespace rsmap::sensors
