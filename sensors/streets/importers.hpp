#pragma once

#include "../import/importer.hpp"

namespace rsmap::sensors {

inline Importers street_importers() { return {}; }

}  // namespace rsmap::sensors
