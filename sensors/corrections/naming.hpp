#pragma once

#include "import/job.hpp"

namespace rsmap::sensors {

/// As run_import(), but the request needs no name. A file that only adds to a map then goes to the database's only one.
/// Any other updates the map that came from the same file and shows the same building, or else gets a new name.
void import_and_name(ImportJob& job);

}  // namespace rsmap::sensors
