#include "models/shipped.hpp"

namespace rsmap::sensors {

const std::map<std::string_view, const char*>& shipped_files() {
  static const std::map<std::string_view, const char*> files{
#include "shipped.inc"
  };
  return files;
}

}  // namespace rsmap::sensors
